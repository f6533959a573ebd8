"""Exchanging models and n-best lists with Moses."""
