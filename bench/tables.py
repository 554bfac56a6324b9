"""Time, memory and size of Queen Bee tables, from an empty cache. `--six` adds the table of six bees."""

import json
import sys
import tempfile
from pathlib import Path

from against_release import RELEASE, installed
from speed import PROGRAM, timed

FIVE_BEES = {
    "to_move": "east",
    "west": {"queen": "a6", "workers": "a4", "warriors": "a8"},
    "east": {"queen": "f6", "workers": "e6"},
}
RELEASED_BUILD = """
import json, sys
from hive_model import load_game
from hive_solver.budget import Budget
from hive_solver.tables.table import ending_table
position = load_game("queen-bee").position(json.load(sys.stdin))
assert ending_table(position, Budget()).probe(position.state)
"""


def measured(what, command, stdin=""):
    with tempfile.TemporaryDirectory() as cache:
        seconds, megabytes, _ = timed(command, stdin, HIVE_SOLVE_CACHE=cache)
        disk = sum(file.stat().st_size for file in Path(cache).rglob("*.table"))
    print(f"| {what} | {seconds:.1f} | {megabytes:.0f} | {disk / 2**20:.1f} |", flush=True)
    return seconds, megabytes, disk


def built(pieces):
    command = [*PROGRAM, "tables", "--game", "queen-bee", "--pieces", pieces, "--json"]
    with tempfile.TemporaryDirectory() as cache:
        entries = json.loads(timed([*command, "--dry-run"], HIVE_SOLVE_CACHE=cache)[2])["entries"]
    seconds, megabytes, disk = measured(pieces, command)
    print(f"| | {entries:,} entries | | {8 * disk / entries:.2f} bits each |")
    return seconds, megabytes


if __name__ == "__main__":
    print("| table, with all below it | seconds | peak MB | MB on disk |\n|---|---|---|---|")
    built("QW v QW")
    now = built("QWR v QW")
    with installed(RELEASE) as (program,):
        command = [program.with_name("python"), "-c", RELEASED_BUILD]
        then = measured("QWR v QW, the first release", command, json.dumps(FIVE_BEES))
    print(f"| the release's ratio to that | {then[0] / now[0]:.1f} | {then[1] / now[1]:.1f} | |")
    if "--six" in sys.argv:
        built("QWR v QWR")
