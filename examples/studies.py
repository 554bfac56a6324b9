"""Makes puzzles/bees-and-wasps-studies.jsonl: python examples/studies.py

A recruit or a prison cannot be the point of a win in 2, and these wins in 3 are beyond `generate`. So each
position is constructed, with a game that reaches it. The search then proves it sound, and grades it.
"""

import json
from dataclasses import replace
from pathlib import Path

from hive_model import Puzzle, load_game
from hive_solver.compose.composer import sound_puzzle
from hive_solver.compose.judge import ACCEPTED, Judge
from hive_solver.compose.recipe import Recipe

GAME = load_game("bees-and-wasps")
STUDIES = {
    "One wasp is not enough": """
        honey b1, honey c1, honey c7, honey d7, honey e7, end, enter a1, end,
        honey f7, honey g7, end, a1-c1, end,
        honey h7, honey i7, end, end, honey h6, honey g5, end, end, honey f4, honey e3, end, end,
        honey a3, honey a4, end, end, honey f2, honey g3, end, end, propolis d2, propolis e5, end, end,
        honey c6, honey c5, end, end, honey c4, honey c3, end, end, honey c2, end
        """,
    "An egg will not hold": """
        jelly a5, jelly a5, jelly a5, jelly a4, jelly a4, end, end,
        jelly a4, jelly a3, jelly a3, end, end,
        jelly a3, jelly a2, jelly a2, jelly a2, end, end,
        jelly a1, jelly a2, jelly a3, jelly a4, jelly a5, jelly b1, end, end,
        jelly b2, jelly b3, jelly b4, jelly b5, jelly b6, jelly c5, end, end,
        jelly c2, jelly c6, jelly c7, jelly c1, honey f6, honey f7, end, enter h4, end,
        jelly d1, jelly d2, jelly d6, jelly d7, jelly d8, jelly e9, end, end,
        honey f8, honey g6, honey g7, honey g8, honey h7, honey h8, end, h4-d4, end,
        propolis c3, propolis c4, propolis d3, propolis d5, propolis e4
        """,
}


def study(number: int, title: str, game: str) -> Puzzle:
    position, moves = GAME.start, []
    for text in game.split(","):
        moves.append(position.parse_move(text.strip()))
        position = position.after(moves[-1])
    recipe = Recipe(GAME, 3, player=position.to_move, unique="essential", keep_dull=True)
    judge = Judge(recipe, None)
    judge.node_limit = 10**9
    if judge.score(position.state) != ACCEPTED:
        raise SystemExit(f"{title} is not a sound win in 3: {', '.join(judge.rejected)}")
    puzzle = sound_puzzle(recipe, GAME.start, tuple(moves), position.state, judge.accepted[position.state])
    return replace(puzzle, id=f"bs{number:03}", title=title, meta={"source": "constructed", **puzzle.meta})


if __name__ == "__main__":
    puzzles = [study(number, *named) for number, named in enumerate(STUDIES.items(), 1)]
    lines = (json.dumps(puzzle.to_dict()) + "\n" for puzzle in puzzles)
    (Path(__file__).parent.parent / "puzzles" / "bees-and-wasps-studies.jsonl").write_text("".join(lines))
