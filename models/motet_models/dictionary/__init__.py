"""Translations for words that the corpus lacks: a dictionary, smaller pieces, and Pinyin."""
