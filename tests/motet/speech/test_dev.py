import pytest

from motet.speech.dev import read_speech_dev, read_spoken
from motet_shared.errors import InputError

LATTICE = "((('a', -1, 1), ('a', -1, 2), ('b', -0.5, 2)), (('*EPS*', 0, 1),), (('c', 0, 1),))"


def test_text_lattices_and_lists_are_read(tmp_path):
    path = tmp_path / "dev.tsv"
    rows = ["a c\tA c.\tX\tY", f"{LATTICE}\tA c.", '[{"text": "a c"}, {"text": "b"}]\tA c.']
    rows.append('[{"a": 0.7, "text": 0.3}, {"c": 1}]\tA c.')
    path.write_text("\ufeff" + "\r\n".join(rows), "utf-8")
    examples = read_spoken(str(path))
    assert [len(each.heard.hypotheses) for each in examples] == [1, 2, 2, 2]
    assert [bool(each.heard.lattice) for each in examples] == [False, True, False, True]
    assert {each.heard.hypotheses[0].text for each in examples} == {"a c"}
    assert examples[0][1:] == ("A c.", ("X", "Y"))
    with pytest.raises(InputError, match="at least 20"):
        read_speech_dev(str(path), "en-zh")


def test_a_header_is_left_out_and_columns_out_of_order_are_refused(tmp_path):
    path, row = tmp_path / "dev.tsv", ["thank thank you", "Thank you.", "谢谢。"]
    path.write_text("\n".join(["ASR output\ttranscript\tzh", *["\t".join(row)] * 20]), "gbk")
    assert [each.said for each in read_speech_dev(str(path), "en-zh", "gbk")] == [row[1]] * 20
    path.write_text("\n".join(["\t".join(reversed(row))] * 20), "utf-8")
    with pytest.raises(InputError, match="not in Latin script"):
        read_speech_dev(str(path), "en-zh")


@pytest.mark.parametrize("heard", ["((('a', 0, 2),),)", "((('a', 1e999, 1),),)", "((a", "[{}]"])
def test_a_bad_line_is_named(tmp_path, heard):
    (tmp_path / "dev.tsv").write_text(f"a\ta\n{heard}\ta\n")
    with pytest.raises(InputError, match="line 2"):
        read_spoken(str(tmp_path / "dev.tsv"))
