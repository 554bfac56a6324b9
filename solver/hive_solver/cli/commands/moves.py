from __future__ import annotations

from hive_model.files.game import Position
from hive_solver.cli.arguments import Files, GameOptions, Json, MoveEngine, OtherGame, override, puzzles_in
from hive_solver.cli.boards import show_list
from hive_solver.cli.output import emit, plural, say
from hive_solver.cli.status import Status
from hive_solver.render import scene


def command(
    files: Files,
    engine: MoveEngine = "interpreter",
    game: OtherGame = None,
    options: GameOptions = None,
    as_json: Json = False,
) -> None:
    status = Status()
    for puzzle in status.accepted(puzzles_in(files, override(game, options))):
        position = puzzle.position
        with status.about(puzzle):
            moves = _legal_moves(position, engine)
            if as_json:
                emit({"id": puzzle.id, **position.standing, "moves": moves, "position": position.to_dict()})
            else:
                say(
                    (f"{puzzle.id}: ", "bold"),
                    f"{scene.caption(position)}, {plural(len(moves), 'legal move')}",
                )
                if moves:
                    show_list("", moves, gap=", ", indent=2)
    status.exit()


def _legal_moves(position: Position, engine: str) -> list[str]:
    if engine == "interpreter":
        return position.legal_moves
    from hive_solver.engines.portfolio import make_engine

    found = make_engine(engine, position.game).legal_moves(position.state)
    return sorted(map(position.game.rules.notation, found))
