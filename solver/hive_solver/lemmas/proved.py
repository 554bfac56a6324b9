"""The lemmas that an engine may use."""

from __future__ import annotations

import json
from functools import lru_cache

from hive_model.core.errors import InputError
from hive_model.core.rules import Move, State
from hive_model.files.game import Game
from hive_model.files.positions import write_position, written_value
from hive_model.spec.lemmas import Lemma, stated_lemmas
from hive_solver.runtime import cache


@lru_cache(maxsize=64)
def proved_lemmas(game: Game) -> tuple[Lemma, ...]:
    """A refuted lemma is bad input. One that is neither proved nor refuted is left unused."""
    lemmas = stated_lemmas(game.spec, game.language)
    if not lemmas:
        return ()
    name = cache.entry_name("lemmas", game.rules.fingerprint)
    marks = cache.load(name)
    if marks is None:
        from hive_solver.lemmas.induction import judge_lemmas

        judgements = judge_lemmas(game)
        for judgement in judgements:
            if judgement.counterexample:
                raise _refusal(game, judgement.lemma, *judgement.counterexample)
        marks = memoryview(bytes(judgement.status == "proved" for judgement in judgements))
        cache.store(name, bytes(marks))
    return tuple(lemma for lemma, proved in zip(lemmas, marks, strict=True) if proved)


def _refusal(game: Game, lemma: Lemma, state: State, move: Move) -> InputError:
    rules, player = game.rules, game.players[lemma.player]
    shown = write_position(rules, state)
    for variable, value in list(zip(rules.variables, state, strict=True))[2:]:
        if not variable.stored:
            shown[variable.name] = written_value(variable, value, rules.board)
    won = game.interpreter.winner(game.interpreter.play(state, move)) == lemma.player
    cause = (
        f"the lemma {lemma.name} is refuted (turns: {lemma.turns}); counterexample: it holds in "
        f"{json.dumps({name: value for name, value in shown.items() if value != []})}, yet after "
        f"{rules.notation(move)} {f'{player} has won' if won else 'no lemma holds for the turns left'}"
    )
    return InputError(
        cause, lemma.where, "after a change to the rules, mend the lemma or delete it: lemmas only save time"
    )
