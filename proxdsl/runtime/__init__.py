"""What generated solvers run on. It needs neither Lark nor SymPy."""
