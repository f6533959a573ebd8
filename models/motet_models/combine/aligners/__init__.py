"""Links from the words of hypotheses to those of a backbone: each word has one link or none."""
