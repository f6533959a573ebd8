"""Model estimation and search. Nothing here depends on HTTP."""
