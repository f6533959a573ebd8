"""The aligners by name, and the alignments that a system may have to itself, as in `phrase@itg`."""

from typing import Literal, NamedTuple, get_args

AlignerName = Literal["ibm1", "hmm", "agreement", "ibm3", "ibm4", "itg", "discriminative"]
SegmentationName = Literal["given", "segmenter", "characters"]


class OwnAlignment(NamedTuple):
    aligner: AlignerName
    segmentation: SegmentationName | None = None
    """The segmentation of Chinese or Japanese in which it is made, if not the model's own."""


OWN_ALIGNMENTS = {
    "-".join(filter(None, (aligner, segmentation))): OwnAlignment(aligner, segmentation)
    for segmentation in (None, "characters", "segmenter")
    for aligner in get_args(AlignerName)
}
