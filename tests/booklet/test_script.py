"""The page's interpreter plays as the real one does."""

import json
import shutil
import subprocess
from importlib.resources import files
from random import Random

import pytest
from command_line import ROOT

from hive_model import Position, load_game
from hive_model.core.ir import Op
from hive_model.core.rules import MOVER, Move
from hive_model.files.specs import shipped_games
from hive_solver.booklet.program import packed_moves, packed_state, program
from hive_solver.positions.playouts import playout, random_move
from hive_solver.widget.gauges import readings
from hive_solver.widget.kit import tokens

GAMES = [
    *((name, {}) for name in shipped_games()),
    ("queen-bee", {"players": 3, "stuck": "out", "hive": "open"}),
    ("bees-and-wasps", {"side": 3, "bee_goal": 6, "wasp_goal": 3, "greed": "compulsory", "sip": "row"}),
    (ROOT / "specs" / "house-rules" / "queen-bee-partnerships.yaml", {}),
]
SOURCES = [("widget", "picker.js"), ("booklet", "evaluate.js"), ("booklet", "rules.js")]
REPLAY = """
const { program, start, steps } = JSON.parse(require("fs").readFileSync(0, "utf8"));
const rules = new Rules(program);
let state = start.map(BigInt);
console.log(JSON.stringify(steps.map(([code, shape, sites]) => {
  const why = rules.why(state, shape, sites);
  state = rules.play(state, rules.move(code));
  return [
    why && [why.rule, why.reason], state.map(String), rules.legalMoves(state).map(({ text }) => text).sort(),
    rules.winners(state), Object.fromEntries(rules.tokens(state)),
    rules.gauges(state).map((g) => g.slice(0, 2)),
  ];
})));
"""


@pytest.mark.skipif(not shutil.which("node"), reason="needs Node")
@pytest.mark.parametrize(("name", "options"), GAMES)
def test_a_random_game(name, options):
    game, chance = load_game(name, options), Random(1)
    rules, position, steps, expected = game.rules, game.start, [], []
    for move, state in playout(
        game.interpreter, rules.start, lambda _, moves: random_move(moves, chance), 60
    ):
        kind = chance.choice([kind for kind in rules.kinds if kind.player == position.state[MOVER]])
        sites = [*move.sites[: chance.randrange(2)], *chance.choices(range(len(rules.board.names)), k=2)]
        tried = Move(rules.kinds.index(kind), tuple(sites[: len(kind.params)]))
        why, position = position.why_illegal(rules.notation(tried)), Position(game, state)
        steps.append([*packed_moves(rules, [move]), kind.shape, tried.sites])
        winners = [game.players.index(winner) for winner in position.winners]
        expected.append(
            [why, packed_state(state), position.legal_moves, winners, tokens(position), readings(position)]
        )
    script = "".join((files(f"hive_solver.{package}") / name).read_text("utf-8") for package, name in SOURCES)
    given = json.dumps({"program": program(game), "start": packed_state(rules.start), "steps": steps})
    ran = subprocess.run(
        ["node", "-e", script + REPLAY], input=given, capture_output=True, text=True, check=True
    )
    assert json.loads(ran.stdout) == json.loads(json.dumps(expected))


def test_it_knows_every_operation():
    script = (files("hive_solver.booklet") / "evaluate.js").read_text("utf-8")
    assert [op.name for op in Op if f'case "{op.name}"' not in script] == []
