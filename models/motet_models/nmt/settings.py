"""The stored form of a neural model: a folder of files, and the settings that go with them."""

from msgspec import Struct

NEURAL = "neural"
FOLDER_PART = f"systems/{NEURAL}/files"
"""CTranslate2's model, and each side's subword model."""
SETTINGS_PART = f"systems/{NEURAL}/settings"


class NmtSettings(Struct, frozen=True):
    source_start: tuple[str, ...] = ()
    """The subwords before every source, such as a language's token or T5's task."""
    source_end: tuple[str, ...] = ("</s>",)
    target_start: tuple[str, ...] = ()
    placeholders: dict[str, int] = {}
    """How many spans of each kind the model has learnt to carry through one sentence.

    A pretrained translator has learnt none.
    """
    is_cased: bool = True
    length_ratio: float = 1.0
    """The usual number of target subwords for one of the source."""
    longest_source: int = 200
    """In subwords. The model has seen too few longer sentences to translate one whole."""
    beam: int = 4
