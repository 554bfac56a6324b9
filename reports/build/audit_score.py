"""Rebuilds reports/audit-score.md. It needs Node.js."""

import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from itertools import islice
from pathlib import Path

from mutation import GAMES, mutants

from hive_model import load_game, load_puzzle
from hive_model.files.game import game_from_text
from hive_model.files.writing import write_whole
from hive_solver.audit import auditor
from hive_solver.audit.auditor import Auditor
from hive_solver.audit.case import AuditCase
from hive_solver.audit.sources import CASES, SOURCES, drawn_from
from hive_solver.runtime.budget import Budget
from hive_solver.verify.differences import diff_games

ROOT = Path(__file__).parent.parent.parent
sys.path.append(str(ROOT / "tests"))
from slips import SLIPS, slipped  # noqa: E402

CASES_AFTER_A_FINDING = 100
auditor.READING_SECONDS = 0  # the score does not ask which other reading an engine plays
OTHER_READINGS = {
    "queen-bee": {"players": 3, "stuck": "out"},
    "bees-and-wasps": {"sip": "row", "brood_reach": "slide", "greed": "compulsory", "spent_honey": "lost"}
    | {"brood_counts": True, "feeding": "once", "newborn": "at-once"},
}


@cache
def cases(game, sources):
    return list(islice(drawn_from(sources, game, 0, False, Budget()), CASES))


def trial(game, command):
    """Cases until the first finding, the pieces in the smallest witness, and whether play alone finds it."""
    audit = Auditor(game, command, Budget()).run(cases(game, SOURCES), CASES_AFTER_A_FINDING)
    if not audit.findings:
        return None
    assert all(finding.kind not in ("crash", "hang", "malformed") for finding in audit.findings), (
        audit.findings
    )
    pieces = min(AuditCase.of(load_puzzle(finding.request)).pieces for finding in audit.findings)
    by_play = bool(Auditor(game, command, Budget()).run(cases(game, ("played",)), 0).findings)
    return {
        "cases": audit.cases - CASES_AFTER_A_FINDING,
        "pieces": pieces,
        "by_play": by_play,
    }


def rules_of(game):
    return [(kind.domains, kind.playable, kind.effects) for kind in game.rules.kinds], game.rules.handover


def mutant_rows(name, folder):
    for title, text in mutants(load_game(name)):
        (folder / "mutant.json").write_text(text)
        command = [sys.executable, "-m", "hive_solver.cli", "engine", "--spec", str(folder / "mutant.json")]
        for options in ({}, OTHER_READINGS[name]):
            game, mutant = load_game(name, options), game_from_text(text, "mutant.json", options)
            if rules_of(game) == rules_of(mutant):
                continue
            if (result := trial(game, command)) or diff_games(game, mutant).verdict != "same":
                yield title, result
                break
        else:
            yield title, "equivalent"


def slip_rows(name, folder):
    for slip in SLIPS[name]:
        yield slip["slip"], trial(load_game(name, slip.get("options")), slipped(name, slip, folder))


def results(name, rows_of):
    with tempfile.TemporaryDirectory() as folder:
        return list(rows_of(name, Path(folder)))


def main():
    totals, notes = [], []
    makers = {"spec mutants": mutant_rows, "slips in JavaScript": slip_rows}
    with ProcessPoolExecutor(2) as pool:
        runs = {
            (name, source): pool.submit(results, name, makers[source])
            for name in reversed(GAMES)
            for source in makers
        }
    for (name, source), run in runs.items():
        rows = run.result()
        caught = [result for _, result in rows if isinstance(result, dict)]
        faulty = sum(result != "equivalent" for _, result in rows)
        totals.append(
            f"| {name} | {source} | {faulty} | {len(caught)} | {sum(r['by_play'] for r in caught)} "
            f"| {sum(r['pieces'] <= 6 for r in caught)} | {max(r['cases'] for r in caught):,} |"
        )
        for title, result in rows:
            if not isinstance(result, dict):
                notes.append((name, title, result or "**missed**"))
            elif result["pieces"] > 6 or not result["by_play"]:
                large = [f"a witness of {result['pieces']} pieces"] * (result["pieces"] > 6)
                notes.append(
                    (name, title, "; ".join(large + ["play alone misses it"] * (not result["by_play"])))
                )
    table = "\n".join(
        f"| {' | '.join(cell.replace('|', chr(92) + '|') for cell in note)} |" for note in notes
    )
    write_whole(
        ROOT / "reports" / "audit-score.md", PAGE.format(totals="\n".join(totals), notes=table, cases=CASES)
    )


PAGE = """# Does `audit` catch a faulty engine?

Rebuild this page with `python reports/build/audit_score.py`.

The faulty engines are the [mutants of the specs](mutation.md), served by `hive-solve engine --spec`, and
the [slips](../tests/audit/slips.yaml) put into the JavaScript example. Each is audited with the default
{cases:,} cases and seed 0, under options that let its fault show, and stopped 100 cases after its first
finding. "Play alone" is the same number of cases from played games only. The slips were also used in
developing the audit, so the score is no estimate for other faults.

| game | engines | faulty | caught | caught by play alone | witness of at most 6 pieces | most cases needed |
|---|---|---|---|---|---|---|
{totals}

A fault in the Bees' win cannot show with fewer than 19 honey cells.

| game | fault | note |
|---|---|---|
{notes}
"""

if __name__ == "__main__":
    main()
