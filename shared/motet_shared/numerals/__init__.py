"""Numbers, dates and times: parsed in one language, and written in another by rule.

A language's `cardinals` parses and spells out its number words. Its `typed` and `spoken` build on
that to find quantities in typed text and in recogniser output.
"""
