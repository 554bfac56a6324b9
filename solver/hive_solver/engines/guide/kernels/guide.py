"""The kernels that make up the guide's program."""

from hive_solver.engines.guide.kernels.prove import prove
from hive_solver.engines.guide.kernels.self_play import self_play
from hive_solver.engines.guide.kernels.tree import grow_tree

__all__ = ["grow_tree", "prove", "self_play"]
