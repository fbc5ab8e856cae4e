"""One module for each kind of command, with a `run(arguments)` that may return an exit status."""
