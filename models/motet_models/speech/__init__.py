"""Models that repair, punctuate and rerank a speech recogniser's output."""
