"""Converts a text that is already in the target language to the requested script."""

from motet_shared.documents import PLAIN_TEXT, Markup
from motet_shared.languages import language, resolve_script
from motet_shared.text.markup.blocks import tokenise
from motet_shared.text.markup.tokens import TokenKind
from motet_shared.text.protected import VERBATIM
from motet_shared.text.spans import find_spans


def convert_script(text: str, code: str, markup: Markup = PLAIN_TEXT) -> str:
    """Links, code, tags and whatever else a translation would keep stay as they are."""
    target, script = language(code), resolve_script(code)
    if not script:
        return text
    converted: list[str] = []
    for kind, raw, _ in tokenise(text, markup):
        done, is_text = 0, kind is TokenKind.TEXT
        for span in find_spans(raw, VERBATIM) if is_text else ():
            converted += target.to_script(raw[done : span.start], script), span.text
            done = span.end
        converted.append(target.to_script(raw[done:], script) if is_text else raw)
    return "".join(converted)
