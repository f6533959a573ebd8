"""What tags and relations say about constituents.

The tags are those of the Penn and Chinese treebanks, Universal Dependencies and STTS, and the
relations those of spaCy's pipelines and Universal Dependencies. Keys are `label_id`s.
"""

from collections.abc import Mapping
from enum import IntEnum, auto
from typing import TypeVar

from motet_models.syntax.trees import label_id

Value = TypeVar("Value")


class Role(IntEnum):
    """A head takes its dependents in this order of their roles, as far as their places allow."""

    MODIFIER = auto()
    COMPLEMENT = auto()
    ADJUNCT = auto()
    AUXILIARY = auto()
    SUBJECT = auto()
    MARKER = auto()
    CONJUNCT = auto()
    SEPARATOR = auto()


def _by_name(groups: Mapping[Value, str]) -> dict[int, Value]:
    return {label_id(name): value for value, names in groups.items() for name in names.split()}


ROLES = _by_name(
    {
        Role.MODIFIER: """amod amod:ordmod aux:asp advmod:rcomp compound compound:nn compound:prt
            compound:vc det fixed flat flat:name mark:clf name nk nmod:assmod nmod:poss nummod
            pnc poss predet prt quantmod""",
        Role.COMPLEMENT: """acomp attr ccomp da dative dobj iobj nmod:range oa obj oc oprd pcomp
            pd pobj xcomp""",
        Role.AUXILIARY: "aux aux:ba aux:modal aux:pass aux:tense auxpass cop neg ng pm",
        Role.SUBJECT: "csubj csubjpass expl nsubj nsubj:pass nsubjpass sb",
        Role.MARKER: "case cp discourse mark",
        Role.CONJUNCT: "cj conj parataxis",
        Role.SEPARATOR: "cc cd preconj punct",
    }
)
"""Any other relation is an adjunct's."""

MERGED_TAGS = _by_name({"NN": "NNS NNP NNPS", "JJ": "JJR JJS", "RB": "RBR RBS"})
"""Tags whose differences would only make rules rarer."""

PHRASE_OF_TAG = _by_name(
    {
        "NP": "NN NNS NNP NNPS PRP EX NR NT PN NOUN PROPN PRON NE PPER PDS PIS",
        "VP": """VB VBD VBG VBN VBP VBZ MD VV VA VC VE VERB AUX VVFIN VVINF VVPP VVIMP VVIZU VAFIN
            VAINF VMFIN""",
        "ADJP": "JJ JJR JJS ADJ ADJA ADJD",
        "ADVP": "RB RBR RBS AD ADV",
        "PP": "IN TO P ADP APPR APPRART",
        "QP": "CD OD M NUM CARD",
        "INTJ": "UH IJ INTJ ITJ",
        "WHNP": "WP WP$ WDT PWS PWAT",
        "WHADVP": "WRB PWAV",
    }
)
PHRASE_OF_RELATION = _by_name(
    {
        "NP": "appos attr dative dobj iobj nmod nsubj nsubj:pass nsubjpass obj obl pobj",
        "VP": "ROOT acl acl:relcl advcl ccomp csubj parataxis root xcomp",
        "ADJP": "acomp amod",
        "ADVP": "advmod",
    }
)
"""For a head whose tag does not tell."""

PHRASE_MARKED_BY_TAG = _by_name(
    {"DNP": "DEG", "CP": "DEC", "DVP": "DEV", "LCP": "LC", "NP-POS": "POS", "VP-TO": "TO PTKZU"}
)
PHRASE_MARKED_BY_RELATION = _by_name({"PP": "case", "SBAR": "cp mark", "VP": "cop"})
"""What a marker or an auxiliary makes of the phrase that it joins, if its tag does not tell."""
