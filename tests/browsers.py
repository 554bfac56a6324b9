"""Chromium and Firefox behind one small interface. Playwright cannot drive a stock Firefox, so BiDi does."""

import json
import re
import shutil
import subprocess
import tempfile
from contextlib import ExitStack, contextmanager
from itertools import count
from pathlib import Path

from playwright.sync_api import sync_playwright
from websockets.sync.client import connect

PROGRAMS = {
    "chromium": shutil.which("chromium") or shutil.which("chromium-browser"),
    "firefox": shutil.which("firefox-esr") or shutil.which("firefox"),
}
_NAMES = ["Tab", "Enter", "Shift", "Escape", "ArrowLeft", "ArrowUp", "ArrowRight", "ArrowDown"]
_KEYS = dict(zip(_NAMES, "\ue004\ue007\ue008\ue00c\ue012\ue013\ue014\ue015", strict=True))


class ChromiumWindow:
    def __init__(self, browser, size, animated, **settings):
        motion = "no-preference" if animated else "reduce"
        viewport = dict(zip(("width", "height"), size, strict=True))
        self._context = browser.new_context(viewport=viewport, reduced_motion=motion, **settings)
        self.page, self.errors, self.requests = self._context.new_page(), [], []
        self.page.on("pageerror", self.errors.append)
        self.page.on("console", lambda message: self._logged(message.text))
        self.page.on("request", lambda request: self.requests.append(request.url))
        self.go, self.reload, self.run, self.close = (
            self.page.goto,
            self.page.reload,
            self.page.evaluate,
            self._context.close,
        )

    def _logged(self, text):
        if not text.startswith("Failed to load resource"):  # which a refused request is too
            self.errors.append(text)

    def click(self, x, y, times):
        self.page.mouse.click(x, y, click_count=times)

    def keys(self, names):
        for name in names:
            self.page.keyboard.press(name)

    def choose_file(self, selector, path):
        self.page.set_input_files(selector, path)


class Firefox:
    def __init__(self, socket):
        self._socket, self._numbers, self.errors = socket, count(), []
        self.ask("session.new", capabilities={})
        self.ask("session.subscribe", events=["log.entryAdded"])

    def ask(self, method, **params):
        number = next(self._numbers)
        self._socket.send(json.dumps({"id": number, "method": method, "params": params}))
        while (message := json.loads(self._socket.recv(60))).get("id") != number:
            if message["params"].get("type") == "javascript":
                self.errors.append(message["params"]["text"])
        assert message["type"] == "success", message
        return message["result"]


class FirefoxWindow:
    def __init__(self, browser, size, animated):
        assert not animated
        self._ask, self.errors, self.requests = browser.ask, browser.errors, []
        self.errors.clear()
        self._user = self._ask("browser.createUserContext")["userContext"]
        self._id = self._ask("browsingContext.create", type="tab", userContext=self._user)["context"]
        viewport = dict(zip(("width", "height"), size, strict=True))
        self._ask("browsingContext.setViewport", context=self._id, viewport=viewport)

    def go(self, url):
        self._ask("browsingContext.navigate", context=self._id, url=url, wait="complete")

    def reload(self):
        self._ask("browsingContext.reload", context=self._id, wait="complete")

    def _evaluate(self, expression):
        found = self._ask(
            "script.evaluate", expression=expression, target={"context": self._id}, awaitPromise=True
        )
        assert found["type"] == "success", found
        return found["result"]

    def run(self, expression):
        return json.loads(
            self._evaluate(f"(async () => JSON.stringify(await ({expression}) ?? null))()")["value"]
        )

    def _perform(self, device, actions):
        sources = [{"type": device, "id": device, "actions": actions}]
        self._ask("input.performActions", context=self._id, actions=sources)
        self._ask("input.releaseActions", context=self._id)  # or the next click counts as a double one

    def click(self, x, y, times):
        press = [{"type": "pointerDown", "button": 0}, {"type": "pointerUp", "button": 0}]
        self._perform("pointer", [{"type": "pointerMove", "x": round(x), "y": round(y)}, *press * times])

    def keys(self, names):
        actions = []
        for name in names:
            held = [_KEYS.get(key, key) for key in re.split(r"(?<=\w)\+", name)]
            actions += [{"type": "keyDown", "value": key} for key in held]
            actions += [{"type": "keyUp", "value": key} for key in reversed(held)]
        self._perform("key", actions)

    def choose_file(self, selector, path):
        element = {"sharedId": self._evaluate(f"document.querySelector({json.dumps(selector)})")["sharedId"]}
        self._ask("input.setFiles", context=self._id, element=element, files=[str(path)])

    def close(self):
        self._ask("browser.removeUserContext", userContext=self._user)


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=PROGRAMS["chromium"])
        yield lambda *given, **settings: ChromiumWindow(browser, *given, **settings)


@contextmanager
def firefox():
    with ExitStack() as stack:
        profile = stack.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True))
        preferences = {"ui.prefersReducedMotion": 1, "network.dns.disabled": True}  # so that it calls nobody
        lines = (
            f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in preferences.items()
        )
        Path(profile, "user.js").write_text("".join(lines))
        command = [PROGRAMS["firefox"], "--headless", "--profile", profile, "--remote-debugging-port", "0"]
        process = stack.enter_context(subprocess.Popen(command, stderr=subprocess.PIPE, text=True))
        stack.callback(process.terminate)
        address = next(found[0] for line in process.stderr if (found := re.search(r"ws://\S+", line)))
        browser = Firefox(stack.enter_context(connect(f"{address}/session", max_size=None, proxy=None)))
        yield lambda *given: FirefoxWindow(browser, *given)
