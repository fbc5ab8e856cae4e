"""From programs to the source of a module."""
