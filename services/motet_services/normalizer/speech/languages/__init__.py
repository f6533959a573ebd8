"""The speech rules of each language."""

from motet_models.speech.rules import SpeechRules
from motet_services.normalizer.speech.languages import en, es, zh

_RULES = {"en": en.RULES, "es": es.RULES, "zh": zh.RULES}


def speech_rules(code: str) -> SpeechRules:
    """Empty for other languages, which still get learned punctuation, case and reranking."""
    return _RULES.get(code) or SpeechRules()
