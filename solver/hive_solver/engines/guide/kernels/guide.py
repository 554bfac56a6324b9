"""The kernels that make up the guide's program."""

from hive_solver.engines.guide.kernels.decide import decide
from hive_solver.engines.guide.kernels.prove import prove
from hive_solver.engines.guide.kernels.self_play import self_play
from hive_solver.engines.guide.kernels.tree import grow_tree
from hive_solver.engines.guide.kernels.trials import run_trials

__all__ = ["decide", "grow_tree", "prove", "run_trials", "self_play"]
