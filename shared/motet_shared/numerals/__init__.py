"""Numbers, money, measures, dates and times: parsed in one language, and written in another.

A language's `cardinals` parses and spells out its number words. Its `typed` gathers the rules that
find values in a text, and its `spoken` writes a recogniser's numbers as they would be typed.

To add a unit or a currency, add its words to the table and the cue in each language's `measures` or
`money`. To add a kind of value, add its class to `values`, its placeholder to `finder`, a case to
`Numerals.write`, and a `Rule` to each language.
"""
