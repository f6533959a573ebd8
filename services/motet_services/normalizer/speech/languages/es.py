"""Spoken Spanish."""

from motet_models.speech.rules import SpeechRules, words_pattern

RULES = SpeechRules(
    hesitations=words_pattern("e+h+|e+m+|u+h+|u+m+|h+m+|m{3,}"),
    repeats=words_pattern(r"(el|la|los|las|un|una|de|en|con|por|y|yo|me|se|que|pero)(?= \1(?!\S))"),
    questions=words_pattern("dónde|adónde|cuándo|cuál|cuáles|quién|quiénes|por qué"),
    openers={"?": "¿", "!": "¡"},
)
