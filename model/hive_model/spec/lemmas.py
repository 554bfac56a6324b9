"""The `lemmas` of a spec, as stated. Nothing may rely on one before it has been proved."""

from __future__ import annotations

from dataclasses import dataclass

from hive_model.core import build, limits
from hive_model.core.errors import Location
from hive_model.core.ir import Expr
from hive_model.spec.language import Language
from hive_model.spec.moves import applies
from hive_model.spec.spec import Spec


@dataclass(frozen=True)
class Lemma:
    """In an unfinished game where `holds` does, `player` cannot win within `turns`, even with help."""

    name: str
    player: int
    turns: int
    holds: Expr
    where: Location | None


def stated_lemmas(spec: Spec, language: Language) -> list[Lemma]:
    """One for each player and each number of turns that an entry covers."""
    found = []
    language.allow_more_work()
    for name, node in spec.section("lemmas").entries().items():
        fields = node.fields(["about", "by", "when", "turns", "no_win_if"], ["turns", "no_win_if"])
        for player in language.chosen_players(fields.get("by")):
            for turns in (word.integer(1, limits.TURNS) for word in fields["turns"].words()):
                holds = language.expression(
                    fields["no_win_if"], player=language.player(player), turns=build.number(turns)
                )
                if applies(fields, language.scope()):
                    found.append(Lemma(name, player, turns, holds, node.key_where))
    return found
