"""The rule-based cleaning steps: hesitations, repeats and variant spellings."""

from collections.abc import Container, Iterator

from motet_models.speech.line import MARKS, Edit, TranscriptLine
from motet_models.speech.rules import SpeechRules
from motet_shared.text.punctuation import CLAUSE_ENDS, SENTENCE_ENDS

_PAUSES = CLAUSE_ENDS | {"...", "…", "—"}


def drop_hesitations(line: TranscriptLine, rules: SpeechRules) -> Iterator[Edit]:
    """Drops each with the marks around it, and passes its capital on to the next word."""
    words, written = [*line.words, ""], line.written
    spans = {start: end for start, end, _ in line.find(rules.hesitations)}
    done = 0
    for start in spans:
        if start < done or (written[start].isupper() and _has_case(line, start)):  # the ER
            continue
        opens = start == 0 or words[start - 1] in SENTENCE_ENDS
        end = start
        while end in spans:
            end = spans[end]
            while words[end] in _PAUSES or (opens and words[end] in SENTENCE_ENDS):
                end += 1
        set_off = words[end - 1] in _PAUSES or words[end] in SENTENCE_ENDS
        if set_off and start > done and words[start - 1] in _PAUSES:
            start -= 1
        if opens and written[start].istitle() and words[end] and written[end].islower():
            done = end + 1
            yield Edit(start, done, [written[end].capitalize()])
        else:
            done = end
            yield Edit(start, done)


def drop_repeats(line: TranscriptLine, rules: SpeechRules, meant: Container[str]) -> Iterator[Edit]:
    """Drops the second of words said twice, except for names and words in `meant`."""
    done = 0
    for start, end, match in line.find(rules.repeats):
        is_name = line.written[end].istitle() and len(line.words[end].partition("'")[0]) > 1
        if end >= done and match[0] not in meant and not is_name:
            done = 2 * end - start
            yield Edit(end, done)


def drop_repeated_marks(line: TranscriptLine) -> Iterator[Edit]:
    """Keeps only the first of consecutive marks, except after an abbreviation's full stop."""
    words, written = line.words, line.written
    for position in range(1, len(words)):
        previous, mark = words[position - 1 : position + 1]
        if previous in MARKS and mark in MARKS and previous + mark not in (".,", ".?", ".!", ".;"):
            yield Edit(position, position + 1)
        elif written[position] == "..":
            yield Edit(position, position + 1, ["."])


def apply_variants(line: TranscriptLine, rules: SpeechRules) -> None:
    """Applies the variants one at a time, since one corrected digit is context for the next."""
    for pattern, template in rules.variants:
        edits = []
        for start, end, match in line.find(pattern):
            word = match.expand(template)
            is_title = line.written[start].istitle() and word.islower()
            edits.append(Edit(start, end, [word.capitalize() if is_title else word]))
        line.apply("variants", edits)


def _has_case(line: TranscriptLine, position: int) -> bool:
    return not "".join(line.written[max(position - 3, 0) : position + 4]).isupper()
