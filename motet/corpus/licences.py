"""A file's licence, in a file beside it, as the REUSE convention names that."""

from pathlib import Path

from motet.corpus.lines import read_lines


def licence_file(file: Path) -> Path:
    return Path(f"{file}.license")


def stated_licences(spec: str) -> dict[str, str]:
    """The licence of each file that has one, by name. `spec` is a file, or several with commas."""
    files = map(Path, [spec] if Path(spec).exists() else spec.split(","))
    return {
        file.name: statement
        for file in files
        if licence_file(file).is_file()
        and (statement := "; ".join(filter(None, map(str.strip, read_lines(licence_file(file))))))
    }
