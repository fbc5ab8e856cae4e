"""Straight-line array programs with symbolic sizes, and the passes over them."""
