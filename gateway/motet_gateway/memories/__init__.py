"""Translation memories: their pairs, the index that finds matches, and files of them."""
