"""The proof checker. It replays a strategy on the interpreter, and trusts nothing else.

docs/proofs.md describes the format.
"""

from __future__ import annotations

import hashlib
import json
import os
from dataclasses import dataclass
from functools import cache
from typing import Any

from hive_model.core import limits
from hive_model.core.errors import InputError, Location, quoted
from hive_model.core.question import Question
from hive_model.core.rules import MOVER, Move
from hive_model.files.decoding import read_text
from hive_model.files.game import Position, game_from_text
from hive_model.files.puzzle import Puzzle, parse_puzzle
from hive_model.files.specs import find_spec, shipped_games
from hive_model.spec.nodes import Node
from hive_model.spec.spec import RULE_SECTIONS, Spec

FORMAT = 1
ANY_OTHER = "*"


@dataclass(frozen=True)
class ProofCheck:
    valid: bool
    claim: str | None
    """What the proof says, and what it leaves open. None if it is too damaged to say anything."""
    reason: str | None
    """Why it is not valid."""
    puzzle: Puzzle | None = None


class FlawError(Exception):
    pass


def check(path: str | os.PathLike[str]) -> ProofCheck:
    """A file that cannot be read, or that a later release wrote, raises `InputError`."""
    try:
        proof = json.loads(read_text(path, limits.FILE_BYTES))
    except InputError:
        raise
    except (ValueError, RecursionError):
        return ProofCheck(False, None, "the file is not whole JSON: it is cut short, damaged or not a proof")
    if isinstance(proof, dict) and type(proof.get("format")) is int and proof["format"] > FORMAT:
        cause = f"this proof has format {proof['format']}, and this release reads {FORMAT}"
        raise InputError(cause, Location(str(path)), "upgrade hive-solve")
    puzzle = claim = None
    try:
        _need(_field(proof, "format", int) == FORMAT, "its format is unknown")
        puzzle = _puzzle(proof)
        parts = {name: _field(proof, name, dict) for name in ("win", "no_win") if name in proof}
        turns = {name: _field(part, "turns", int) for name, part in parts.items()}
        _need(turns and all(0 <= n <= limits.TURNS for n in turns.values()), "it claims nothing")
        claim = describe(puzzle, turns.get("win"), turns.get("no_win"))
        for name, part in parts.items():
            _replay(puzzle, name == "win", turns[name], _field(part, "nodes", list))
        _need(proof.get("seal") == seal(proof), "it was changed after it was written")
    except (FlawError, InputError, RecursionError) as flaw:
        return ProofCheck(False, claim, str(flaw), puzzle)
    return ProofCheck(True, claim, None, puzzle)


def seal(proof: dict[str, Any]) -> str:
    """A checksum against edits that happen to leave a true proof. The replay does not rely on it."""
    content = {name: value for name, value in proof.items() if name != "seal"}
    return hashlib.sha256(json.dumps(content, sort_keys=True, separators=(",", ":")).encode()).hexdigest()


def describe(puzzle: Puzzle, win: int | None, no_win: int | None) -> str:
    """The claim that there is a win within `win` turns, and none within `no_win`."""
    if win is None:
        claim = f"{puzzle.player} has no forced win within {_turns(no_win or 0)}"
        if puzzle.win_in is not None and (no_win or 0) < puzzle.win_in:
            claim += f"; not covered: the puzzle's question, whether there is one within {puzzle.win_in}"
    elif win == 0:
        claim = f"{puzzle.player} has won already"
    elif no_win == win - 1:
        claim = f"{puzzle.player} wins in {_turns(win)} against every defence, and no sooner"
    else:
        claim = f"{puzzle.player} wins within {_turns(win)} against every defence"
        claim += f", and not within {no_win}" if no_win else ""
        claim += f"; not covered: that {win} is the least"
    options = "".join(f", {name}: {value}" for name, value in puzzle.game.changed_options.items())
    return f"{puzzle.id}, under {_rules(puzzle.game.spec)}{options}: {claim}"


def _replay(puzzle: Puzzle, winning: bool, turns: int, nodes: list[Any]) -> None:
    """Follow the strategy against every legal move of the other side.

    A node names only earlier nodes, so every line of play ends. The last node is the first used.
    """
    game, interpreter, written = puzzle.game, puzzle.game.interpreter, cache(puzzle.game.rules.notation)
    parsed: dict[tuple[int, str], Move] = {}
    seen: set[tuple[int, Question]] = set()

    def visit(node: Any, question: Question) -> list[tuple[Any, Question, tuple[str, ...]]]:
        if node is None:
            finished = question.is_settled or not interpreter.legal_moves(question.state)
            _need(finished, "the strategy stops with the question open")
            _need(
                question.is_won == winning, f"{puzzle.player} has {'not won in time' if winning else 'won'}"
            )
            return []
        _need(not question.is_settled, "the strategy goes on after the question is settled")
        if question.attacking != winning:
            _need(isinstance(node, dict), "the strategy chooses a move for the other side")
            # By move and not by text: a spec may write two moves alike, and each needs its answer.
            moves = {move: written(move) for move in interpreter.legal_moves(question.state)}
            _need(moves, "the strategy goes on where there is no move")
            for text in sorted(node.keys() - moves.values() - {ANY_OTHER}):
                raise FlawError(f"it answers {quoted(text)}, which is not legal")
            for text in sorted(moves.values() - node.keys()) if ANY_OTHER not in node else ():
                raise FlawError(f"{text} has no answer")
            otherwise = node.get(ANY_OTHER)
            return [
                (node.get(text, otherwise), question.after(move), (text,)) for move, text in moves.items()
            ]
        _need(isinstance(node, list) and len(node) > 1, "the strategy gives no move")
        *texts, following = node
        for text in texts:
            _need(isinstance(text, str), "a move is not text")
            state = question.state
            key = (state[MOVER], text)
            move = parsed.get(key) or parsed.setdefault(key, Position(game, state).parse_move(text))
            if question.is_settled or question.attacking != winning or not interpreter.is_legal(state, move):
                raise FlawError(f"{quoted(text)} is not a legal move of the side that the strategy plays")
            question = question.after(move)
        return [(following, question, tuple(texts))]

    stack = [
        (len(nodes) - 1 if nodes else None, puzzle.position.ask(puzzle.player, turns), tuple[str, ...]())
    ]
    while stack:
        index, question, line = stack.pop()
        try:
            for following, after, moves in visit(None if index is None else nodes[index], question):
                if following is not None:
                    _need(
                        type(following) is int and 0 <= following < (index or 0),
                        "a node names no earlier node",
                    )
                    if (following, after) in seen:
                        continue
                    seen.add((following, after))
                stack.append((following, after, line + moves))
        except (FlawError, InputError) as flaw:
            where = f"after {', '.join(line)}" if line else "at the start"
            raise FlawError(f"in the proof of {'the' if winning else 'no'} win, {where}: {flaw}") from None


def _puzzle(proof: dict[str, Any]) -> Puzzle:
    spec, written = _field(proof, "spec", dict), _field(proof, "puzzle", dict)
    game = game_from_text(_field(spec, "text", str), str(written.get("game")), written.get("options"))
    _need(game.spec.hash == spec.get("sha256"), "the spec's text does not match its hash")
    _need(game.name == written.get("game"), "the puzzle names another game than the spec does")
    return parse_puzzle(Node.of(written, label="the puzzle"), "puzzle", game=game)


def _rules(spec: Spec) -> str:
    """Comments, properties and the like may differ from the shipped spec's; the rules may not."""
    held = f"the rules that the proof holds (spec {spec.hash[:12]})"
    if spec.name not in shipped_games():
        return f"{held} for {quoted(spec.name)}, which is not a shipped game"
    own, shipped = (
        [repr(s.section(name).data()) for name in RULE_SECTIONS] for s in (spec, find_spec(spec.name))
    )
    if own == shipped:
        return f"the rules of {spec.name}"
    return f"{held}, which are NOT those of the shipped {spec.name}"


def _turns(count: int) -> str:
    return f"{count} turn{'' if count == 1 else 's'}"


def _field(holder: Any, name: str, kind: type) -> Any:
    _need(isinstance(holder, dict) and type(holder.get(name)) is kind, f"it has no proper {name!r} field")
    return holder[name]


def _need(condition: object, flaw: str) -> None:
    if not condition:
        raise FlawError(flaw)
