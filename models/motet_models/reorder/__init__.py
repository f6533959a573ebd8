"""Models of the order in which phrases are translated."""
