"""A text that is already in the target language, in the script that was asked for."""

from motet_shared.languages import language, resolve_script
from motet_shared.text.protected import VERBATIM
from motet_shared.text.spans import find_spans
from motet_shared.text.tags import Piece, Role, read_html


def convert_script(text: str, code: str, html: bool = False) -> str:
    """Links, code, tags and whatever else a translation would keep stay as they are."""
    target, script = language(code), resolve_script(code)
    if not script:
        return text
    converted: list[str] = []
    for role, raw in read_html(text) if html else [Piece(Role.TEXT, text)]:
        done = 0
        if role is Role.TEXT:
            for span in find_spans(raw, VERBATIM):
                converted += target.in_script(raw[done : span.start], script), span.text
                done = span.end
        converted.append(target.in_script(raw[done:], script if role is Role.TEXT else ""))
    return "".join(converted)
