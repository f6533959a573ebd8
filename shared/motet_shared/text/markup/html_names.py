"""HTML's elements, by their effect on a sentence."""


def tag_names(names: str) -> frozenset[str]:
    return frozenset(names.split())


BLOCKS = tag_names(
    "address article aside base blockquote body br button caption col colgroup dd details dialog "
    "div dl dt fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 head header hr html iframe "
    "legend li link main menu meta nav noscript ol optgroup option p pre script section select "
    "style summary table tbody td template textarea tfoot th thead title tr ul"
)
VOID = tag_names("area base br col embed hr img input link meta source track wbr")
CODE = tag_names("code kbd math pre samp svg tt var")
ANNOTATIONS = tag_names("rp rt rtc")
"""Ruby text, which gives the reading of the source's characters."""
