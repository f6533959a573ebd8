"""Measurements of speed and quality. They report figures, and assert nothing."""
