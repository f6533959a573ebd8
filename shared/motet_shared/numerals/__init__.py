"""Numbers, money, measures, dates and times: parsed in one language, and written in another.

A language's `cardinals` parses and spells out its number words. Its `typed` gathers the rules that
find values in a text, and its `spoken` writes a recogniser's numbers as they would be typed.
"""
