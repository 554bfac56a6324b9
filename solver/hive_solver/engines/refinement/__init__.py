"""The constraint engines: counterexample-guided refinement on Z3 or CP-SAT."""
