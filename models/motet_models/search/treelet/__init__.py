"""The treelet driver, and the rules that it makes for each sentence."""
