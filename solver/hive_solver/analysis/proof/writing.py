"""Which parts a proof gets, and its file."""

from __future__ import annotations

import contextlib
import json
import math
import os
from dataclasses import replace
from typing import Any

from hive_model.core import limits
from hive_model.core.errors import InputError
from hive_model.core.loading import is_writable
from hive_model.files.puzzle import Puzzle
from hive_model.files.writing import write_whole
from hive_model.proof.trusted.claims import Setting
from hive_model.proof.trusted.flaws import FlawError, TooLargeError
from hive_model.proof.trusted.verdict import as_flaws, seal
from hive_model.proof.trusted.wide import REPLIES
from hive_solver.analysis.proof.draws import holding_strategy
from hive_solver.analysis.proof.job import ContradictionError, Job
from hive_solver.analysis.proof.strategy import Listing, Strategy
from hive_solver.analysis.saving import threats_to
from hive_solver.analysis.session import Session
from hive_solver.analysis.solution import Solution, after_turn
from hive_solver.runtime.budget import Budget, LimitError

MOST_MOVES = 5_000_000
"""For the checker to replay in the proof of a win, or of a draw."""
MOST_MOVES_OF_NO_WIN = 1_000_000
MOST_MOVES_OF_NO_SOONER = 250_000
SECONDS_WITHOUT_A_DEADLINE = 120.0
"""For each try at a strategy with formulas, whose size is not known beforehand."""

_WITH_HELP = {"win": "help", "no_win": "no_help"}
_FEW_FORMULAS, _ONE_FORMULA, _MOSTLY_LISTED = Listing(3_000, 6), Listing(0, 1), Listing(300_000, 200)


def write_proof(
    puzzle: Puzzle, solution: Solution, path: str | os.PathLike[str], *, session: Session, budget: Budget
) -> str:
    """Prove as much of the solution as the limits allow, and return the claim, which says how much.

    Raises `LimitError`, and writes nothing, if a win cannot be laid out within the limits.
    """
    if solution.verdict == "unknown":
        raise LimitError("the puzzle is not settled, so there is nothing to prove")
    if solution.verdict == "saved":
        return _write_saved(puzzle, solution, path, session, budget)
    if solution.verdict == "lost":
        puzzle, solution = _as_win(puzzle, solution)
    puzzle = replace(puzzle, stipulation=solution.stipulation)
    proof, setting = _heading(puzzle)
    if solution.win_in is not None:
        won = puzzle.position.ask(puzzle.player, solution.win_in)
        if session.guide.has_proved(won):
            guided = Session(puzzle.game, session.guide, forgets=True)
            hurry = session.guide.has_wide_defence(won)
            job = Job(puzzle, setting, guided, won.turns, budget, winning=True, hurry=hurry, exact=session)
        else:
            job = Job(puzzle, setting, session, won.turns, budget, winning=True, hurry=solution.least)
        proof["win"] = _strategy(job, MOST_MOVES, budget)[0]
    if solution.win_in != 0:
        proof |= _no_win(puzzle, setting, solution, session, budget)
    if puzzle.stipulation == "help":
        proof = {_WITH_HELP.get(name, name): part for name, part in proof.items()}
    return _write(proof, setting, path)


def _as_win(puzzle: Puzzle, solution: Solution) -> tuple[Puzzle, Solution]:
    """A position that cannot be saved is proved as the win of the player who beats it."""
    if not solution.loses_to:
        raise LimitError(solution.reason or "the winner depends on the turn, which a proof cannot state")
    winner, turns = solution.loses_to["player"], solution.loses_to["win_in"]
    return replace(puzzle, player=winner), Solution(puzzle.id, "win", winner, turns, turns)


def _write_saved(
    puzzle: Puzzle, solution: Solution, path: str | os.PathLike[str], session: Session, budget: Budget
) -> str:
    """The first key, and after it a defence against each other side."""
    game, key, turns = puzzle.game, next(iter(solution.keys), []), solution.searched
    after = after_turn(puzzle.position, key) if key else puzzle.position
    if after is None or (not key and after.legal_moves):
        raise LimitError("it is saved by never finishing the turn, which a proof cannot state")
    proof, setting = _heading(puzzle)
    threats = threats_to(game, after.state, turns, game.players.index(puzzle.player))
    proof["saved"] = {"turns": turns, "key": key, "against": {}}
    for threat in threats:
        # The evidence for lemmas is numbered for one side, so several sides do without.
        job = Job(puzzle, setting, session, turns, budget, False, root=threat, lemmas=len(threats) == 1)
        nodes = _strategy(job, MOST_MOVES // len(game.players), budget)[0]["nodes"]
        proof["saved"]["against"] |= dict.fromkeys(game.side(game.players[threat.attacker]), nodes)
        proof |= job.evidence()
    return _write(proof, setting, path)


def write_draw_proof(
    puzzle: Puzzle, path: str | os.PathLike[str], *, session: Session, budget: Budget
) -> str:
    """Prove that nobody can force a win in the puzzle's position, and return the claim."""
    proof, setting = _heading(replace(puzzle, stipulation="win"))
    players, position = puzzle.game.players, puzzle.position
    most = MOST_MOVES // len(players)
    proof["draw"] = {player: holding_strategy(position, player, session, most, budget) for player in players}
    return _write(proof, setting, path)


def _heading(puzzle: Puzzle) -> tuple[dict[str, Any], Setting]:
    setup, spec = puzzle.setup, puzzle.game.spec
    if setup != setup.game.start and not is_writable(setup.game.interpreter, setup.state):
        cause = "this position changes each time it is read, so a proof cannot state it"
        raise InputError(cause, puzzle.where, "see the spec's `position.complete` and `turns.stuck`")
    bare = replace(puzzle, expect={}, meta=None, author=None, source=None, date=None, comment=None)
    written = bare.to_dict()
    proof = {"puzzle": written | {"game": spec.name}, "spec": {"sha256": spec.hash, "text": spec.text}}
    try:
        with as_flaws():
            return proof, Setting(proof)
    except FlawError as flaw:
        raise InputError(f"the proof checker cannot read these rules: {flaw}", puzzle.where) from None


def _write(proof: dict[str, Any], setting: Setting, path: str | os.PathLike[str]) -> str:
    """The oldest format that holds the proof, so that earlier releases check it where they can."""
    nodes = (node for name in ("win", "no_win") for node in proof.get(name, {}).get("nodes", ()))
    later = proof.keys() & {"draw", "lemmas"} or any(REPLIES in node for node in nodes)
    proof = {"format": 3 if "stipulation" in proof["puzzle"] else 2 if later else 1} | proof
    text = json.dumps(proof | {"seal": seal(proof)}, separators=(",", ":")) + "\n"
    if len(text) > limits.FILE_BYTES:
        raise LimitError(f"the proof would be larger than the limit of {limits.FILE_BYTES >> 20} MB")
    write_whole(path, text)
    return setting.claim(proof)


def _strategy(job: Job, most_moves: int, budget: Budget) -> tuple[dict[str, Any], int]:
    """The part of the proof and its moves, by the first way of listing turns that fits the limits."""
    ways = [_MOSTLY_LISTED]
    if job.puzzle.game.rules.has_long_turns and not job.helped and (job.hurry or not job.winning):
        ways = [_FEW_FORMULAS, _ONE_FORMULA, *ways]
    failure = LimitError()
    while ways:
        way = ways.pop(0)
        seconds = 0.9 * budget.remaining if ways else budget.remaining
        unbounded = math.isinf(seconds) and bool(ways)
        strategy = Strategy(
            job, way, most_moves, Budget(SECONDS_WITHOUT_A_DEADLINE if unbounded else seconds, budget)
        )
        try:
            return {"turns": job.turns, "nodes": strategy.nodes()}, strategy.moves
        except (LimitError, TooLargeError) as error:
            failure = LimitError(str(error))
            ways = ways[-1:] if strategy.is_listed else ways  # it was a formula that failed
    raise failure


def _no_win(
    puzzle: Puzzle, setting: Setting, solution: Solution, session: Session, budget: Budget
) -> dict[str, Any]:
    """The defence against as many of the turns that are known not to win as the limits allow."""
    if solution.win_in is None:
        safe, most = solution.searched, MOST_MOVES_OF_NO_WIN
    else:
        safe, most = min(solution.searched, solution.win_in - 1), MOST_MOVES_OF_NO_SOONER
    found: dict[str, Any] = {"no_win": {"turns": 0, "nodes": []}}
    # An engine under a plan may offer a defence that holds only against the plan.
    failures = (LimitError,) if solution.win_in is None else (LimitError, ContradictionError)

    def prove(turns: int, share: Budget) -> int:
        nonlocal found
        job = Job(puzzle, setting, session, turns, share, winning=False)
        part, moves = _strategy(job, most, share)
        found = {"no_win": part, **job.evidence()}
        return max(moves, 1)

    with contextlib.suppress(*failures):
        if safe and puzzle.game.rules.has_long_turns:  # a formula or a lemma may well cover them all
            safe -= 1
            prove(safe + 1, Budget(0.9 * budget.remaining, budget) if safe else budget)
            return found
    with contextlib.suppress(*failures):
        before = 1
        for turns in range(1, safe + 1):
            moves = prove(turns, budget)
            if turns > 1 and moves * moves > 2 * most * before:  # one more turn would not fit
                break
            before = moves
    return found
