"""From a syntax tree to programs: types the model, assigns its terms to roles, and expands the scheme."""
