"""Each decoder is a choice of driver, rules and scorers."""
