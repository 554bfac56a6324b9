"""Somebody at a page, who uses either the mouse alone or the keyboard alone."""

import json
import re
import time
from typing import NamedTuple

import browsers
import pytest

DESKTOP, PHONE = (1280, 800), (360, 640)


class Way(NamedTuple):
    browser: str
    size: tuple[int, int]
    hand: str


def _way(browser, size, hand, slow):
    marks = [pytest.mark.skipif(not browsers.PROGRAMS[browser], reason=f"needs {browser}")]
    name = f"{browser}-{'phone' if size == PHONE else 'desktop'}-{hand}"
    return pytest.param(Way(browser, size, hand), id=name, marks=marks + [pytest.mark.slow] * slow)


def ways(*quick):
    """Run a test in both browsers, at both sizes and by both hands. Only the `quick` ways are not slow."""
    every = [(b, s, h) for b in browsers.PROGRAMS for s in (DESKTOP, PHONE) for h in ("mouse", "keyboard")]
    return pytest.mark.parametrize("way", [_way(*way, slow=way not in quick) for way in every])


PLAIN, SMALL = Way("chromium", DESKTOP, "mouse"), Way("chromium", PHONE, "mouse")
KEYS = Way("chromium", PHONE, "keyboard")
FOX, FOX_KEYS = Way("firefox", PHONE, "mouse"), Way("firefox", DESKTOP, "keyboard")
needs_chromium = pytest.mark.skipif(not browsers.PROGRAMS["chromium"], reason="needs chromium")


class Visitor:
    def __init__(self, window, hand):
        self.window, self.hand, self.run = window, hand, window.run

    def _all(self, selector):
        return f"[...document.querySelectorAll({json.dumps(selector)})].filter((e) => e.checkVisibility())"

    def _one(self, selector, text=None):
        named = (
            f"[e.textContent, e.getAttribute('aria-label')].includes({json.dumps(text)})" if text else "true"
        )
        return f"{self._all(selector)}.find((e) => {named})"

    def texts(self, selector):
        return self.run(f"{self._all(selector)}.map((e) => e.textContent)")

    def text(self, selector):
        return " ".join(self.texts(selector))

    def attribute(self, selector, name):
        return self.run(f"{self._one(selector)}.getAttribute({json.dumps(name)})")

    def box(self, selector):
        return self.run(f"{self._one(selector)}.getBoundingClientRect().toJSON()")

    def until(self, look, holds=bool):
        deadline = time.monotonic() + 60
        while not holds(seen := look()):
            assert time.monotonic() < deadline and not self.window.errors, (seen, self.window.errors)
            time.sleep(0.03)
        return seen

    def sees(self, selector, words):
        return self.until(lambda: self.text(selector), lambda text: words in text)

    def use(self, selector, text=None, times=1):
        """Click it, scrolling only if it is off the screen; or go to it with Tab and press Enter."""
        element = self._one(selector, text)
        self.until(lambda: self.run(f"Boolean({element}) && !document.querySelector('[aria-busy=true]')"))
        if self.hand == "keyboard":
            self._tab_to(element)
            return self.window.keys(["Enter"])
        scroll = "e.scrollIntoView({block: 'nearest', inline: 'nearest'})"
        box = self.run(f"((e) => ({scroll}, e.getBoundingClientRect().toJSON()))({element})")
        return self.window.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, times)

    def press(self, label, times=1):
        self.use("button, summary", label, times)

    def _tab_to(self, element):
        for _ in range(200):
            where = self.run(f"document.activeElement.compareDocumentPosition({element})")
            if where == 0:
                return
            self.window.keys(["Shift+Tab" if where & 2 else "Tab"])
        raise AssertionError(f"Tab never reaches {element}")

    def tick(self, selector):
        if self.hand == "mouse":
            return self.use(selector)
        self.wait()
        self._tab_to(self._one(selector))
        return self.window.keys([" "])

    def choose(self, selector, value):
        """A drop-down list is the browser's own, so this only makes sure that it can be reached."""
        if self.hand == "keyboard":
            self._tab_to(self._one(selector))
        change = f"e.value = {json.dumps(value)}, e.dispatchEvent(new Event('change'))"
        self.run(f"((e) => ({change}))({self._one(selector)})")

    def write(self, selector, text):
        """Type in place of what the field holds."""
        if self.hand == "keyboard":
            self._tab_to(self._one(selector))
        else:
            self.use(selector)
        self.run("document.activeElement.select()")
        self.window.keys(["Enter" if letter == "\n" else letter for letter in text])

    def touch(self, site):
        self.wait()
        if self.hand == "mouse":
            return self.use(f'[data-site="{site}"]')
        self._tab_to(self._one('[data-site][tabindex="0"]'))
        places = self.run(
            f"{self._all('[data-site]')}.map((e) => [e.cy.baseVal.value, e.cx.baseVal.value, e.dataset.site])"
        )
        order = [name for _, _, name in sorted(places)]
        steps = order.index(site) - order.index(self.run("document.activeElement.dataset.site"))
        return self.window.keys(["ArrowRight" if steps > 0 else "ArrowLeft"] * abs(steps) + ["Enter"])

    def play(self, move):
        """Choose the move's sites, and then its button if the page offers one."""
        sites = re.findall(r"\b(?:[a-z]\d+|hive)\b", move)
        for site in sites:
            self.touch(site)
        self.wait()
        if not sites or self.texts(".site.chosen"):
            self.use(".choices button", move)
        self.wait()

    def wait(self):
        self.until(lambda: not self.texts("[aria-busy=true]"))

    def on(self, site):
        return self.attribute(f'[data-site="{site}"]', "aria-label").split(", ")[1]
