"""Packed arrays: the containers that kernels work on and models are stored in."""
