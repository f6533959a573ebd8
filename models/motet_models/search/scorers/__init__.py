"""The feature functions that depend on context, each in a file of its own."""
