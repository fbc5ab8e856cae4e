"""From a typed model and its roles to programs: the iteration, and all else that the runtime calls."""
