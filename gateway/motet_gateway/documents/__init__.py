"""Translates whole files, for the command line, the Python API and the HTTP routes alike."""
