"""One module for each group of goals. Its `run(quick)` prints the tables."""
