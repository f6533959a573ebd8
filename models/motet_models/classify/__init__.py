"""Classifiers over sparse features."""
