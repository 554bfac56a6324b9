"""Sheets bound into one HTML file. Diagrams and answers are plain markup; the script only adds play."""

from __future__ import annotations

import base64
import hashlib
import json
from collections.abc import Sequence
from importlib.resources import files

from hive_solver.booklet.sheet import Kit, Sheet
from hive_solver.render.svg import xml

FORMAT = 1


def bind(sheets: Sequence[Sheet], title: str) -> str:
    kits = list(
        {sheet.kit.board + sheet.kit.data + "".join(sheet.kit.tokens): sheet.kit for sheet in sheets}.values()
    )
    style, script = (files(__package__).joinpath(name).read_text("utf-8") for name in ("page.css", "page.js"))
    data = {
        "format": FORMAT,
        "kits": [json.loads(kit.data) for kit in kits],
        "puzzles": [{"kit": kits.index(sheet.kit), **sheet.play} for sheet in sheets],
    }
    # No `<` may stand in a script element's text, or a title or a move's name could close it.
    packed = json.dumps(data, separators=(",", ":")).replace("<", "\\u003c")
    numbered = list(enumerate(sheets, 1))
    return f"""<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src {_hash(style)}; \
script-src {_hash(script)}">
<title>{xml(title)}</title>
<style>{style}</style>
</head>
<body class="{"single" if len(sheets) == 1 else "many"}">
<svg class="kits" aria-hidden="true"><defs>
{"".join(_kit(kit, index) for index, kit in enumerate(kits))}</defs></svg>
<header><h1>{xml(title)}</h1></header>
<main>
{"".join(_puzzle(sheet, number, kits.index(sheet.kit)) for number, sheet in numbered)}</main>
<section class="answers"><h2>Answers</h2><ol>
{"".join(_answer(sheet) for sheet in sheets)}</ol></section>
<script type="application/json" id="data">{packed}</script>
<script>{script}</script>
</body>
</html>
"""


def _hash(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"


def _kit(kit: Kit, index: int) -> str:
    parts = {"board": kit.board}
    parts |= {f"token{number}": token for number, token in enumerate(kit.tokens)}
    parts |= {f"tag{site}": tag for site, tag in enumerate(kit.tags)}
    return "".join(f'<g id="kit{index}-{name}">{part}</g>' for name, part in parts.items())


def _puzzle(sheet: Sheet, number: int, kit: int) -> str:
    layout = sheet.kit.layout
    things = "".join(
        f'<use href="#kit{kit}-{name}" x="{layout.centres[site][0]:g}" y="{layout.centres[site][1]:g}"/>'
        for site, token in sheet.tokens.items()
        for name in (f"token{token}", f"tag{site}")
    )
    legend = "".join(
        f'<li><svg viewBox="-25 -25 50 50" aria-hidden="true"><use href="#kit{kit}-token{token}"/></svg>'
        f"{xml(label)}</li>"
        for token, label in sheet.legend
    )
    about = " \u00b7 ".join(filter(None, [sheet.setting, sheet.grade and f"{sheet.grade} (estimated)"]))
    return f"""<article class="puzzle" id="puzzle-{number}">
<div class="heading"><h2><span class="number">{number}.</span> {xml(sheet.title or sheet.id)}</h2>
<p class="stipulation">{xml(sheet.stipulation)}</p><p class="about">{xml(about)}</p></div>
<figure><svg class="diagram" viewBox="0 0 {layout.width} {layout.height}" role="img" \
aria-label="{xml(sheet.description)}"><use href="#kit{kit}-board"/>{things}</svg>
<figcaption><p class="notes">{xml(sheet.notes)}</p><ul class="legend">{legend}</ul></figcaption></figure>
</article>
"""


def _answer(sheet: Sheet) -> str:
    themes = f' <span class="themes">({xml(", ".join(sheet.themes))})</span>' if sheet.themes else ""
    moves = " ".join(f'<span class="move">{xml(move)}</span>' for move in sheet.answer)
    return f"<li>{moves}{themes}</li>\n"
