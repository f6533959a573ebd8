"""A model's versions on disk: their history, the current one, and each pair's default model."""
