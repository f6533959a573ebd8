import math

import numpy as np
import pytest

from motet_models.arrays.vocabulary import UNKNOWN, Vocabulary
from motet_models.lm.arpa import read_arpa, write_arpa
from motet_models.lm.estimate import estimate_ngrams
from motet_shared.errors import InputError

SMALL = """
\\data\\
ngram 1=3
ngram  2 = 2

\\1-grams:
-0.5\t好\t-0.25
-99\t<s>\t-0.125
-1\t</s>

\\2-grams:
-0.1\t<s> 好
-0.2\t好 </s>

\\end\\
"""


@pytest.mark.parametrize("name", ["lm.arpa", "lm.arpa.gz"])
def test_a_written_model_reads_back(tmp_path, name):
    text = [["你", "好"], ["好", "no\u00a0break", "你", "好"], []]
    vocabulary = Vocabulary.counted(text)
    written = estimate_ngrams(vocabulary.encode(text), len(vocabulary), 3)
    write_arpa(tmp_path / name, vocabulary, written)
    words, orders = read_arpa(tmp_path / name)
    assert words.words == vocabulary.words
    for ours, theirs in zip(written, orders, strict=True):
        for column, read in zip(ours, theirs, strict=True):
            np.testing.assert_allclose(read, column, atol=1e-5)


@pytest.mark.parametrize("text", [SMALL, SMALL.replace("\n", "\r\n"), "\ufeff" + SMALL.strip()])
def test_a_file_may_omit_backoffs_and_the_unknown_word(tmp_path, text):
    (tmp_path / "lm").write_bytes(text.encode())
    vocabulary, (unigrams, bigrams) = read_arpa(tmp_path / "lm")
    assert vocabulary.words == ["<unk>", "<s>", "</s>", "好"]
    assert unigrams.logprobs[UNKNOWN] == pytest.approx(-100 * math.log(10))
    assert unigrams.backoffs / math.log(10) == pytest.approx([0, -0.125, 0, -0.25])
    assert bigrams.words.tolist() == [[1, 3], [3, 2]]


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("lm", "", "no header"),
        ("lm", SMALL[:-25], "2-grams"),
        ("lm", SMALL.replace("1=3", "1=4"), "fewer 1-grams"),
        ("lm", SMALL.replace("1=3", "1=2"), "2-grams: is not where"),
        ("lm", SMALL.replace("<s> 好", "<s> 坏"), "坏"),
        ("lm", SMALL.replace("-0.1\t", "x\t"), "float"),
        ("lm.gz", SMALL, "gzip"),
    ],
)
def test_a_broken_file_is_refused_with_the_cause(tmp_path, name, text, cause):
    (tmp_path / name).write_bytes(text.encode())
    with pytest.raises(InputError, match=cause):
        read_arpa(tmp_path / name)
