"""Converts a text that is already in the target language to the requested script."""

from motet_shared.documents import PLAIN_TEXT, Markup, MixedLines
from motet_shared.languages import language, resolve_script
from motet_shared.languages.detection import detect_line
from motet_shared.text.markup.blocks import tokenise
from motet_shared.text.markup.lines import with_lines_kept
from motet_shared.text.markup.tokens import TokenKind
from motet_shared.text.protected import VERBATIM
from motet_shared.text.spans import TextSpan, find_spans, replace_spans


def convert_script(
    text: str, code: str, markup: Markup = PLAIN_TEXT, mixed: MixedLines | None = None
) -> str:
    """Links, code, tags and whatever else a translation would keep stay as they are."""
    target, script = language(code), resolve_script(code)
    if not script:
        return text

    def convert(words: str) -> str:
        pieces, done = list[str](), 0
        for span in find_spans(words, VERBATIM):
            pieces += target.to_script(words[done : span.start], script), span.text
            done = span.end
        return "".join(pieces) + target.to_script(words[done:], script)

    tokens, converted = tokenise(text, markup), list[str]()
    if mixed:
        tokens = with_lines_kept(
            tokens, markup, lambda line: detect_line(line, mixed) == target.code
        )
    for kind, raw, _, inner, _ in tokens:
        texts = [(0, len(raw))] if kind is TokenKind.TEXT else [one[:2] for one in inner]
        spans = [TextSpan(start, end, "", convert(raw[start:end])) for start, end in texts]
        converted.append(replace_spans(raw, spans, lambda span: span.text))
    return "".join(converted)
