"""Fitting the weights of a linear model to a translation metric."""
