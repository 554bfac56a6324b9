"""A solution and its report, for a person."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import replace

from hive_model.files.puzzle import Puzzle
from hive_solver.analysis.report import Defence, Report
from hive_solver.analysis.solution import Solution
from hive_solver.cli.boards import show_board, show_heading, show_list, turn_text
from hive_solver.cli.output import Part, plural, say
from hive_solver.render import lines

BRIEF_VARIATIONS = 8
BRIEF_DEFENCES = 6
"""Without `--report`: the most variations shown, and the most defences named in each."""


def show_solution(puzzle: Puzzle, solution: Solution, report: Report | None, full: bool) -> None:
    show_heading(puzzle)
    say()
    show_board(puzzle.position)
    say()
    say(_verdict(puzzle, solution), (f"  ({solution.engine}, {solution.seconds:.2f} s)", "dim"))
    keys = report.keys if report and report.keys else solution.keys
    if keys:
        _show_turns("Key" if len(keys) == 1 or full else "Keys", keys[:1] if full else keys)
    if report and report.threats:
        more = [["others"]] if "threats" in report.omitted else []
        _show_turns("Threat", report.threats + more)
    line = report.line if report and report.line else solution.line
    if line and solution.verdict != "saved":
        show_list("Line", lines.numbered(puzzle.position, line, solution.player), gap=" ")
    if beaten := solution.defence:
        moves = lines.numbered(puzzle.position, beaten["line"], solution.player)
        show_list("Beaten by", [*moves, f"({beaten['ending']})"], gap=" ")
        show_board(puzzle.position.play(*beaten["line"]))
    if puzzle.comment:
        show_list("Comment", puzzle.comment.split(), gap=" ")
    if solution.verdict != "unknown" and solution.reason:
        say((f"The keys or the line are not complete: {solution.reason}.", "yellow"))
    if report:
        show_defences(report.defences, full)
        if full and "report" not in report.omitted:
            _show_faults(puzzle, solution, report)
        for name, why in report.omitted.items():
            if full or name == "defences":
                say((f"Not complete ({name}): {why}.", "dim"))


def _verdict(puzzle: Puzzle, solution: Solution) -> Part:
    player, mover = solution.player, puzzle.position.to_move
    if len(side := puzzle.game.side(player)) > 1:
        player = f"the team of {' and '.join(side)}"
    if puzzle.position.is_drawn:
        return "The game is drawn already.", "bold"
    if solution.win_in == 0:
        return f"{player} has won already.", "bold green"
    if solution.verdict in ("saved", "lost"):
        return _held(solution, player)
    if puzzle.stipulation == "help" and solution.verdict == "win":
        return f"With {mover} to play and everybody's help, {player} wins in {solution.win_in}.", "bold green"
    no_win = "no win with help" if puzzle.stipulation == "help" else "no forced win"
    if solution.verdict == "win":
        lead = f"{player} to play wins" if player == mover else f"With {mover} to play, {player} wins"
        if solution.least:
            return f"{lead} in {solution.win_in}.", "bold green"
        return f"{lead} within {solution.win_in} by the plan; a faster win is not ruled out.", "bold green"
    if solution.verdict == "no-win":
        return f"{player} has {no_win} in {plural(puzzle.win_in or 0, 'turn')}.", "bold"
    settled = f" {player} has {no_win} in {solution.searched}." if solution.searched else ""
    return f"Unknown: {solution.reason}.{settled}", "bold yellow"


def _held(solution: Solution, player: str) -> Part:
    turns = plural(solution.searched, "turn")
    if solution.verdict == "saved":
        return f"Saved: {player} can keep every other player from forcing a win in {turns}.", "bold green"
    if loss := solution.loses_to:
        return f"Lost: whatever {player} plays, {loss['player']} wins in {loss['win_in']}.", "bold"
    return f"Lost: after each turn of {player}, some other player forces a win within {turns}.", "bold"


def _either(turns: list[list[str]]) -> list[str]:
    return [f"{'or ' if index else ''}{turn_text(turn)}" for index, turn in enumerate(turns)]


def _show_turns(label: str, turns: list[list[str]]) -> None:
    show_list(label, _either(turns), gap=" ")


def _variations(defences: list[Defence]) -> list[tuple[str, list[Defence]]]:
    """Few answers, each with the defences that it meets: the longest first, and then the rarest.

    The first defence is the main line's, and keeps that line's answer.
    """
    found = []
    defences = [replace(main, answers=main.answers[:1]) for main in defences[:1]] + defences[1:]
    while defences:
        meets: dict[tuple[int, str], list[Defence]] = defaultdict(list)
        for defence in defences:
            for answer in defence.answers or [[]]:
                meets[defence.win_in, turn_text(answer)].append(defence)
        (_, text), alike = max(meets.items(), key=lambda item: len(item[1]))
        found.append((text, alike))
        defences = [defence for defence in defences if defence not in alike]
    return sorted(found, key=lambda variation: (-variation[1][0].win_in, len(variation[1])))


def show_defences(defences: list[Defence], full: bool, label: str = "Defences") -> None:
    ordered = _variations(defences)
    shown = ordered if full else ordered[:BRIEF_VARIATIONS]
    for index, (answer, alike) in enumerate(shown):
        named = alike if full else alike[:BRIEF_DEFENCES]
        words = [turn_text(defence.moves) + " /" for defence in named]
        words[-1] = words[-1].removesuffix(" /")
        if len(named) < len(alike):
            words.append(f"and {len(alike) - len(named)} more")
        left = alike[0].win_in
        words += (
            [f"-> {answer}", f"(wins in {left})" if left > 1 else "(wins)"] if left else ["-> loses at once"]
        )
        show_list("" if index else label, words, gap=" ")
    if hidden := sum(len(alike) for _, alike in ordered[len(shown) :]):
        show_list("", [f"and {plural(hidden, 'other defence')}; --report lists them"])


def _show_faults(puzzle: Puzzle, solution: Solution, report: Report) -> None:
    def none(name: str) -> list[str]:
        return ["none found" if name in report.omitted else "none"]

    if report.keys:
        _show_turns("Cooks", report.cooks or [none("keys")])
    if solution.win_in:
        for index, dual in enumerate(report.duals):
            line = lines.numbered(puzzle.position, dual.line, solution.player)
            show_list("" if index else "Duals", [*line, "->", *_either(dual.answers)], gap=" ")
        if not report.duals:
            show_list("Duals", none("duals"))
    if puzzle.position.to_move in puzzle.game.side(solution.player) and solution.verdict != "unknown":
        tries = [f"{turn_text(each.turn)}? {turn_text(each.refutation)}!" for each in report.tries]
        show_list("Tries", tries or none("tries"), gap="   ")
