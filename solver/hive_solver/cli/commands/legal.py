from __future__ import annotations

from typing import Annotated

import typer

from hive_model.core.rules import MOVER
from hive_model.files.game import Position, Violation
from hive_model.files.puzzle import Puzzle, typed_moves
from hive_model.spec.nodes import Node
from hive_solver.cli.arguments import File, GameOptions, Json, MoveEngine, OtherGame, override, puzzles_in
from hive_solver.cli.output import emit, say
from hive_solver.cli.status import Code, Status
from hive_solver.render import scene


def command(
    file: File,
    moves: Annotated[list[str], typer.Argument(metavar="MOVE...", help="Played one after another.")],
    engine: MoveEngine = "interpreter",
    game: OtherGame = None,
    options: GameOptions = None,
    as_json: Json = False,
) -> None:
    status = Status()
    for puzzle in status.accepted(puzzles_in([file], override(game, options))):
        with status.about(puzzle):
            status.note(_judge(puzzle, " ".join(moves), engine, as_json))
    status.exit()


def _judge(puzzle: Puzzle, typed: str, engine: str, as_json: bool) -> Code:
    position = puzzle.position
    for index, (move, _) in enumerate(typed_moves(Node(typed), puzzle.game)):
        if violation := _violation(position, move, engine):
            if as_json:
                emit({"id": puzzle.id, "legal": False, "index": index, "move": move, **violation._asdict()})
            else:
                which = f"move {index + 1}, {move}," if index else move
                say(
                    (f"{puzzle.id}: ", "bold"),
                    (f"{which} is illegal", "red"),
                    f" ({violation.rule}): {violation.reason}",
                )
            return Code.NEGATIVE
        position = position.play(move)
    if as_json:
        emit({"id": puzzle.id, "legal": True, "index": None, "move": None, "rule": None, "reason": None})
    else:
        say((f"{puzzle.id}: ", "bold"), ("legal", "green"), f"; then {scene.caption(position)}")
    return Code.DONE


def _violation(position: Position, text: str, engine: str) -> Violation | None:
    game, move = position.game, position.parse_move(text)
    meaning = position.why_illegal(text)
    if (
        engine == "interpreter"
        or position.is_finished
        or game.rules.kinds[move.kind].player != position.state[MOVER]
    ):
        return meaning
    from hive_solver.engines.portfolio import make_engine

    judge = make_engine(engine, game)
    if hasattr(judge, "broken_rule"):
        need = judge.broken_rule(position.state, move)
        found = need and Violation(need.name, game.interpreter.fill(need.reason, position.state, move))
        agreed = (found is None) == (meaning is None)
    else:
        # Machine code knows the legal moves, but not the names of the rules.
        found, agreed = meaning, (move in judge.legal_moves(position.state)) == (meaning is None)
    if not agreed:
        raise AssertionError(f"the {engine} engine and the interpreter disagree about {text}")
    return found or None
