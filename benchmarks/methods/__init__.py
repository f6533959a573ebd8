"""The effect of each method of docs/methods.md, on one baseline."""
