"""The text that a model learnt from, which it stores to be extended and compared."""
