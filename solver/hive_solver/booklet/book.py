"""Sheets bound into one HTML file. Diagrams and answers are plain markup; the script only adds play."""

from __future__ import annotations

from collections.abc import Sequence

from hive_solver.booklet.lessons import Lesson
from hive_solver.booklet.sheet import Sheet
from hive_solver.render.svg import xml
from hive_solver.widget.page import page

FORMAT = 2
_SOURCES = (
    "page.css",
    "evaluate.js",
    "rules.js",
    "attempt.js",
    "words.js",
    "table.js",
    "progress.js",
    "book.js",
)
_CONTROLS = (
    "To move, click or tap a site, and then its target or one of the actions on offer. "
    "The arrow keys and Enter do the same, and Escape clears a choice."
)


def bind(sheets: Sequence[Sheet], title: str, lessons: Sequence[Lesson] = ()) -> str:
    front = {f"learn{number if number > 1 else ''}": lesson for number, lesson in enumerate(lessons, 1)}
    numbered = {str(number): sheet for number, sheet in enumerate(sheets, 1)}
    playable = {name: lesson.practice for name, lesson in front.items() if lesson.practice} | numbered
    by_rules = {sheet.rules: sheet for sheet in playable.values()}
    kits = {rules: index for index, rules in enumerate(by_rules)}
    data = {
        "format": FORMAT,
        "kits": [{**sheet.kit.data, "program": sheet.program} for sheet in by_rules.values()],
        "puzzles": {
            name: {
                "kit": kits[sheet.rules],
                "grade": sheet.grade,
                "answer": " ".join(sheet.answer),
                **sheet.play,
            }
            for name, sheet in playable.items()
        },
    }
    body = f"""{"".join(_kit(sheet, kits[rules]) for rules, sheet in by_rules.items())}
<header><h1>{xml(title)}</h1></header>
<main>
{"".join(_lesson(lesson, name, kits) for name, lesson in front.items())}\
<div class="{"single" if len(sheets) == 1 else "many"}">
{"".join(_puzzle(sheet, number, kits[sheet.rules]) for number, sheet in numbered.items())}</div>
<section class="answers"><h2>Answers</h2><ol>
{"".join(_answer(sheet) for sheet in sheets)}</ol></section>
</main>"""
    return page(title, body, data, __package__, _SOURCES)


def _kit(sheet: Sheet, index: int) -> str:
    return f"""<svg class="kits" aria-hidden="true"><defs>{sheet.kit.definitions(f"kit{index}")}</defs></svg>
<template id="kit{index}-lesson">{sheet.kit.lesson}</template>"""


def _lesson(lesson: Lesson, name: str, kits: dict[str, int]) -> str:
    practice = ""
    if sheet := lesson.practice:
        heading = f"<h3>{xml(': '.join(filter(None, ['Try it', sheet.title])))}</h3>"
        practice = f"""<article class="practice">{_diagram(sheet, heading, kits[sheet.rules])}
<p class="answer">Answer: {xml(" ".join(sheet.answer))}</p></article>"""
    return f"""<section class="lesson" data-page="{name}"><h2>How to play {xml(lesson.setting)}</h2>
{lesson.text}<p class="controls">{_CONTROLS}</p>{practice}</section>
"""


def _puzzle(sheet: Sheet, number: str, kit: int) -> str:
    heading = f'<h2><span class="number">{number}.</span> {xml(sheet.title or sheet.id)}</h2>'
    return f"""<article class="puzzle" id="puzzle-{number}" data-page="{number}">
{_diagram(sheet, heading, kit)}
</article>
"""


def _diagram(sheet: Sheet, heading: str, kit: int) -> str:
    layout = sheet.kit.layout
    things = "".join(
        f'<use href="#kit{kit}-{name}" x="{layout.centres[site][0]:g}" y="{layout.centres[site][1]:g}"/>'
        for site, name in [
            *((site, f"token{token}") for site, token in sheet.tokens.items()),
            *((site, f"tag{site}") for site in sheet.tokens),
        ]
    )
    legend = "".join(f"<li>{_icon(kit, token)}{xml(label)}</li>" for token, label in sheet.legend)
    emblem = "" if sheet.emblem is None else _icon(kit, sheet.emblem)
    grade = sheet.grade and f"{sheet.grade} (estimated)"
    about = " \u00b7 ".join(filter(None, [sheet.byline, sheet.setting, grade]))
    return f"""<div class="heading">{heading}
<p class="stipulation">{xml(sheet.stipulation)}{emblem}</p><p class="about">{xml(about)}</p></div>
<figure><svg class="diagram" viewBox="0 0 {layout.width} {layout.height}" role="img" \
aria-label="{xml(sheet.description)}"><use href="#kit{kit}-board"/>{things}</svg>
<figcaption><p class="notes">{xml(sheet.notes)}</p><ul class="legend">{legend}</ul></figcaption></figure>"""


def _icon(kit: int, token: int) -> str:
    return f'<svg viewBox="-25 -25 50 50" aria-hidden="true"><use href="#kit{kit}-token{token}"/></svg>'


def _answer(sheet: Sheet) -> str:
    themes = f' <span class="themes">({xml(", ".join(sheet.themes))})</span>' if sheet.themes else ""
    moves = " ".join(f'<span class="move">{xml(move)}</span>' for move in sheet.answer)
    return f"<li>{moves}{themes}{xml(sheet.comment and f' {sheet.comment}')}</li>\n"
