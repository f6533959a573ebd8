"""What to do with the words that a corpus lacks: a dictionary, smaller pieces, and Pinyin."""
