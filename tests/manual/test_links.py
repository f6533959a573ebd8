"""Whatever the manual links to or names as a file exists, and so does each page that code names."""

import re

import pytest

from tests.manual.pages import PAGES, ROOT, anchors, code_spans, links, names, tables

FOLDERS = ["motet", "gateway", "services", "models", "shared", "benchmarks", "deploy", "tests"]
FILES = [file for folder in FOLDERS for file in [ROOT / folder, *(ROOT / folder).rglob("*")]]


@pytest.mark.parametrize("page", PAGES)
def test_every_link_and_anchor_exists(page):
    def exists(link):
        path, _, anchor = link.partition("#")
        target = ((ROOT / page).parent / path).resolve() if path else ROOT / page
        return target.exists() and (not anchor or anchor in anchors(target))

    assert [link for link in links(page) if "://" not in link and not exists(link)] == []


def test_the_readme_links_to_every_page():
    assert set(PAGES) - set(links("README.md")) == {"README.md"}


@pytest.mark.parametrize("page", PAGES)
def test_every_source_file_that_is_named_exists(page):
    paths = "\n".join(file.as_posix() for file in FILES) + "\n"
    named = [span for span in code_spans(page) if re.fullmatch(r"[a-z_/]+(\.py|\.js|\w/)", span)]
    named = [name for name in named if name != "results/" and not name.startswith("/")]
    assert [name for name in named if f"/{name.rstrip('/')}\n" not in paths] == []


def test_every_page_that_the_code_names_exists():
    files = [file for file in FILES if file.suffix in (".py", ".yml", ".yaml", ".txt")]
    text = "".join(file.read_text("utf-8") for file in [*files, ROOT / "docker-compose.yml"])
    assert set(re.findall(r"docs/\w+\.md", text)) <= set(PAGES)


@pytest.mark.parametrize("page", PAGES)
def test_every_benchmark_that_is_named_exists(page):
    named = set(re.findall(r"-m benchmarks\.([a-z_]+)", (ROOT / page).read_text("utf-8")))
    for table in tables(page, "Other measurements"):
        named |= {name for first, _ in table for name in names(first)}
    assert named <= {file.stem for file in (ROOT / "benchmarks").iterdir()}
