"""Adds whole-sentence features to n-best lists and reranks them."""
