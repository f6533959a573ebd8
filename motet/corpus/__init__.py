"""Reading parallel text."""

from motet.corpus.example import Example
from motet.corpus.lines import read_lines
from motet.corpus.reader import read_corpus
from motet.corpus.starter import starter_corpus

__all__ = ["Example", "read_corpus", "read_lines", "starter_corpus"]
