"""The search core, and the decoders built on it."""
