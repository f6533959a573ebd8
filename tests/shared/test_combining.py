import pytest

from motet_shared.combining import check_lengths
from motet_shared.errors import InputError


def test_an_endless_word_is_refused_since_it_would_stay_in_a_cache():
    check_lengths(["a", "b"], [["x" * 1000 + " y"], ["y"]])
    with pytest.raises(InputError, match="line 1 has a word of over 1,000"):
        check_lengths(["a", "b"], [["x" * 1001], ["y"]])
