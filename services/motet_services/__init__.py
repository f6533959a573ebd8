"""The stages of the pipeline: each a plain class, and a thin app that serves it."""
