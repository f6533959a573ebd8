"""Translations from outside the corpus: a dictionary, smaller pieces, and Pinyin."""
