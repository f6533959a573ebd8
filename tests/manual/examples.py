"""Turns the manual's `sh` and `python` blocks into shell scripts.

A page's blocks run in order. Words after a block's language mark it:

    quick        The test suite runs it too, beside a server with the test models.
    server       Its last line starts a server, which runs until the next such block.
    needs=WHAT   It needs something that a fresh clone lacks, so it is not run.
    file=NAME    It is not run, but saved under that name for later blocks.
"""

import socket

from tests.manual.pages import blocks

MARKS = {"quick", "server", "needs", "file"}
_DOCUMENTED_URL = "http://127.0.0.1:5000"
_PRELUDE = """
set -eo pipefail
export NO_PROXY='*'
curl() { command curl --silent --show-error --fail-with-body "$@" && echo; }
stop_server() {
    if [ -n "$server" ]; then
        kill -- "-$server" || true
        while kill -0 -- "-$server" 2>/dev/null; do sleep 0.2; done
    fi
    server=
}
wait_for_server() {
    until curl "$MOTET_URL/readyz" >/dev/null 2>&1; do kill -0 "$server"; sleep 1; done
}
server=
trap stop_server EXIT
"""
_SUBTITLES = "1\n00:00:01,000 --> 00:00:03,000\n车站在哪里？\n"


def examples(page):
    return [
        block
        for block in blocks(page)
        if block.language in ("sh", "python") or "file" in block.marks
    ]


def script(chosen, url):
    """A Bash script that stops at the first failure. It calls `url`, and no other server."""
    parts = [_PRELUDE, f"export MOTET_URL={url} MOTET_PORT={url.rpartition(':')[2]}\n"]
    for block in chosen:
        parts += [f"echo '== {block.place}' >&2\n", _commands(block).replace(_DOCUMENTED_URL, url)]
    return "".join(parts)


def _commands(block):
    if "file" in block.marks:
        return f"cat > {block.marks['file']} <<'EOF'\n{block.code}EOF\n"
    if block.language == "python":
        return f"python - <<'EOF'\n{block.code}EOF\n"
    if "server" in block.marks:
        *before, last = block.code.splitlines()
        # Under `set -m` it gets a process group, so that `make` stops with the server it started.
        start = ["stop_server", *before, "set -m", f"({last}\n) </dev/null &", "server=$!"]
        return "\n".join([*start, "set +m", "wait_for_server", ""])
    return block.code


def free_url():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return f"http://127.0.0.1:{listener.getsockname()[1]}"


def write_samples(folder, pairs):
    """The files that the manual takes its reader to have."""
    (folder / "film.srt").write_text(_SUBTITLES, "utf-8")
    _write_lines(folder / "pairs.tsv", map("\t".join, pairs))
    english = [text for _, text in pairs]
    _write_lines(folder / "reference.dev", english)
    for place, system in enumerate("abc"):  # each system loses a different word
        outputs = [words[:place] + words[place + 1 :] for words in map(str.split, english)]
        _write_lines(folder / f"{system}.dev", map(" ".join, outputs))
        _write_lines(folder / f"{system}.new", map(" ".join, outputs[:5]))


def _write_lines(file, lines):
    file.write_text("".join(f"{line}\n" for line in lines), "utf-8")
