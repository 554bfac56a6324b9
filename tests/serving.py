"""A real server in a process of its own, and a spec of a user's own to give it."""

import http.client
import json
import signal
import subprocess
import sys
from contextlib import contextmanager
from urllib.parse import urlsplit

from command_line import PROGRAM

# Windows cannot send Ctrl-C to a single process.
_ENDING, _CODE = (signal.SIGTERM, 1) if sys.platform == "win32" else (signal.SIGINT, 130)
MARKUP = "<img src=x onerror=document.title=1>"
OWN_SPEC = f"""
title: Three {MARKUP}
options:
  size: {{min: 2, max: 4, default: 3}}
board:
  coordinates: {{x: "range(1, options.size + 1)", y: "range(1, options.size + 1)"}}
  name: "{{letter(x)}}{{y}}"
  directions: {{right: {{step: [1, 0]}}, up: {{step: [0, 1]}}}}
  draw: {{style: squares, x: x, y: y}}
players: [red, blue]
state:
  stones: {{type: sites, per: player, symbol: "<"}}
  placed: {{type: count}}
moves:
  place:
    notation: "{{cell}}"
    requires:
      free-cell:
        holds: all(cell not in stones[p] for p in players)
        else: "{{cell}} is taken {MARKUP}"
    effects: |
      stones[mover] |= cell
      placed += 1
wins:
  three-stones: {{holds: "has_group(stones[player], 3)"}}
position:
  requires:
    one-winner:
      holds: not all(has_group(stones[p], 3) for p in players)
      else: both have three {MARKUP}
teaching:
  goal: Join three {MARKUP}
"""


class Server:
    def __init__(self, process):
        self.process, self.url = process, json.loads(process.stdout.readline())["url"]
        self.port = urlsplit(self.url).port

    def send(self, name, body, **headers):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=120)
        connection.request("POST", f"/{name}", body if isinstance(body, bytes) else json.dumps(body), headers)
        return connection.getresponse()

    def ask(self, name, body, **headers):
        with self.send(name, body, **headers) as response:
            return response.status, json.load(response)


def answers(response):
    return (json.loads(line) for line in response if line.strip())


@contextmanager
def serving(*arguments, port=0, cwd=None):
    command = [
        *PROGRAM,
        "serve",
        *map(str, arguments),
        "--port",
        str(port),
        "--no-open",
        "--json",
        "--jobs",
        "1",
    ]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, cwd=cwd
    ) as process:
        try:
            yield Server(process)
        finally:
            process.send_signal(_ENDING)
        assert (process.wait(60), process.stderr.read()) == (_CODE, "")
