import pytest

from motet.documents.streaming import MAX_LINE_BYTES, line_batches
from motet_shared.errors import InputError


def read_into(lines, content, folder):
    (folder / "input").write_bytes(content)
    with (folder / "input").open("rb") as file:
        for batch in line_batches(file.fileno()):
            lines += batch
    return lines


def test_lines_survive_any_cut_between_reads(tmp_path):
    lines = ["你好" * (number % 50) for number in range(5000)]
    assert read_into([], "\r\n".join(lines).encode("utf-8-sig"), tmp_path) == lines


@pytest.mark.parametrize(
    ("line", "cause"),
    [("你好".encode("gbk"), "not UTF-8"), (b"a\0", "NUL"), (b"a" * 2 * MAX_LINE_BYTES, "1 MiB")],
    ids=["gbk", "utf-16", "long"],
)
def test_the_lines_before_a_bad_one_are_given(tmp_path, line, cause):
    lines = []
    with pytest.raises(InputError, match=f"line 2 .*{cause}"):
        read_into(lines, b"good\n" + line + b"\nlater\n", tmp_path)
    assert lines == ["good"]
