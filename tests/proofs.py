"""Writing, editing and checking proofs in tests."""

import json
from dataclasses import replace

from command_line import ROOT

from hive_model.proof.checker import check
from hive_model.proof.trusted.claims import Setting
from hive_model.proof.trusted.verdict import seal
from hive_solver.analysis.batch import solve
from hive_solver.analysis.proof.writing import write_proof
from hive_solver.analysis.session import Session
from hive_solver.runtime.budget import Budget

SAMPLES = ROOT / "tests" / "samples"


def sample(name):
    return json.loads((SAMPLES / f"{name}.json").read_text())


def prove(puzzle, path, engine="z3", **changes):
    solution = replace(solve(puzzle, engine=engine), **changes)
    return write_proof(puzzle, solution, path, session=Session(puzzle.game, engine), budget=Budget())


def resealed(folder, proof):
    """Sealed again, so that the evidence alone has to show the flaw."""
    path = folder / "changed.json"
    path.write_text(json.dumps(proof | {"seal": seal(proof)}))
    return check(path)


def setting_of(game, position="start", moves=()):
    """The checker's own reading of a game."""
    puzzle = {"game": game.name, "options": game.changed_options, "position": position, "moves": list(moves)}
    return Setting({"spec": {"text": game.spec.text, "sha256": game.spec.hash}, "puzzle": puzzle})
