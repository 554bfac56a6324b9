"""The rules as Boolean circuits, and the solvers that read them: Z3 and CP-SAT."""
