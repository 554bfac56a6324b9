"""Writing proofs: an engine's answers, laid out so that `hive_model.proof` can check them."""

from hive_solver.analysis.proof.writing import write_draw_proof, write_proof

__all__ = ["write_draw_proof", "write_proof"]
