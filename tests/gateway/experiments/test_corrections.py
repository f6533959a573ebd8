from motet.corpus import Example, read_corpus
from motet_gateway.experiments.corrections import Correction, corpus_text


def test_training_reads_back_what_was_written(tmp_path):
    corrections = [
        Correction("你好。", '"Hello," he said.'),
        Correction("一\t二\n三", '"One\r\ntwo three"'),
    ]
    path = tmp_path / "corrections.tsv"
    path.write_text(corpus_text(corrections), "utf-8")
    assert list(read_corpus(str(path), "zh-en", None)) == [
        Example("你好。", ('"Hello," he said.',)),
        Example("一 二 三", ('"One two three"',)),
    ]


def test_no_cell_is_a_formula():
    assert corpus_text([Correction("=1+1", "\t-2")]) == " =1+1\t -2\n"
