"""Both kernels, so that the rules are compiled once."""

from hive_solver.engines.explore.kernels.graph import grow
from hive_solver.engines.explore.kernels.playouts import play_out

__all__ = ["grow", "play_out"]
