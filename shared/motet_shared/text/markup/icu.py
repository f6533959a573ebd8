"""Reads the plural and select arguments of an ICU message."""

import re
from functools import cached_property

QUOTED = r"'[{}][^'\n]{0,100}+'"
"""A pattern for braces that apostrophes make literal."""
ARGUMENT = r"\{\s*+[\w.]++\s*+,\s*+(?P<selection>plural|selectordinal|select)\s*+,"
"""A pattern for the start of an argument that has a message for each case."""

_BRACE = re.compile(rf"''|{QUOTED}|[{{}}]")
_SELECTOR = re.compile(r"\s*+(?:offset:\s*+\d++\s*+)?=?[\w.\-]++\s*+\{")
_END = re.compile(r"\s*+\}")


class IcuArguments:
    def __init__(self, text: str) -> None:
        self._text = text

    def cases(self, start: int) -> tuple[list[tuple[int, int]], int] | None:
        """Where each message is and where the argument ends, given the end of its ARGUMENT."""
        messages = []
        while selector := _SELECTOR.match(self._text, start):
            if (end := self._closings.get(selector.end() - 1)) is None:
                return None
            messages.append((selector.end(), end))
            start = end + 1
        closing = _END.match(self._text, start)
        return (messages, closing.end()) if closing and messages else None

    @cached_property
    def _closings(self) -> dict[int, int]:
        closings, opened = {}, []
        for brace in _BRACE.finditer(self._text):
            if brace[0] == "{":
                opened.append(brace.start())
            elif brace[0] == "}" and opened:
                closings[opened.pop()] = brace.start()
        return closings
