"""Spanish: a decimal comma, and pronouns that are written onto verbs."""

from motet_shared.languages.base import Language
from motet_shared.numerals.base import DecimalCommaNumerals


class Spanish(Language):
    abbreviations = r"sr|sra|srta|sres|dr|dra|prof|uds?|vds?|etc|avda|dpto|núm|pág|aprox|ee|uu"
    endings = (
        *(("s", ""), ("es", ""), ("a", "o"), ("as", "o"), ("mente", "")),
        *((pronoun, "") for pronoun in ("me", "te", "se", "nos", "lo", "la", "le", "los", "las")),
    )
    numerals = DecimalCommaNumerals()
