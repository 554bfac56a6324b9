"""The server: one page, and a POST of JSON for each of its questions."""

from __future__ import annotations

import json
import socket
import sys
import threading
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from importlib.resources import files
from typing import Any

import uvicorn
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response, StreamingResponse
from starlette.routing import Route

from hive_model.core.errors import InputError
from hive_model.files.specs import shipped_games
from hive_model.spec.nodes import Node
from hive_solver.board import jobs, opening, saving, views
from hive_solver.board.asking import Asked, shipped_spec
from hive_solver.board.guard import LOOPBACK, Guard
from hive_solver.board.lane import Lane, Work
from hive_solver.widget.page import page

MOST_BYTES = 2 << 20
_SECONDS_TO_STOP = 0.25
_SOURCES = ["page.css", "server.js", "address.js", "lines.js", "options.js", "setup.js", "analysis.js"]
_SOURCES += ["opponent.js", "review.js", "files.js", "desk.js"]
_HEADERS = {"X-Frame-Options": "DENY", "Cache-Control": "no-store", "X-Content-Type-Options": "nosniff"}

Endpoint = Callable[[Request], Awaitable[Response]]


@contextmanager
def serving(opened: dict[str, Any], port: int, cores: int) -> Iterator[str]:
    """Serve from another thread, and give the address. On leaving, the searches are stopped."""
    try:
        listener = socket.create_server((LOOPBACK, port))
    except OSError as error:
        cause = f"port {port} cannot be used ({error.strerror.split(' (')[0] if error.strerror else error})"
        raise InputError(cause, None, "choose another with --port, or --port 0 for any") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or each answer waits 40 ms for an ACK
    port = listener.getsockname()[1]
    # Reviews have a lane of their own, so that looking at a position does not start one again.
    lanes = Lane(cores, keeps_session=True), Lane(cores, keeps_session=False)
    config = uvicorn.Config(
        _app(opened, port, *lanes), log_level="critical", lifespan="off", ws="none", proxy_headers=False
    )
    sys.setswitchinterval(0.0005)  # or each request waits many times for a search that runs in Python
    threading.Thread(target=uvicorn.Server(config).run, args=([listener],), daemon=True).start()
    try:
        yield f"http://{LOOPBACK}:{port}/"
    finally:
        for lane in lanes:
            lane.stop()
        for lane in lanes:
            lane.wait(_SECONDS_TO_STOP)


def _app(opened: dict[str, Any], port: int, looking: Lane, reviewing: Lane) -> Starlette:
    data = {
        "games": {name: shipped_spec(name).title for name in shipped_games()},
        "opened": opened,
        "strengths": list(jobs.STRENGTHS),
        "depths": jobs.REVIEW_SECONDS,
        "mostBytes": MOST_BYTES,
    }
    body = (files(__package__) / "page.html").read_text("utf-8")
    home = page("hive-solve", body, data, __package__, _SOURCES, online=True).encode()
    endpoints = {
        "game": _answering(views.game_view),
        "position": _answering(views.position_view),
        "why": _answering(views.broken_rule),
        "typed": _answering(views.typed_moves),
        "open": _answering(opening.opened_text),
        "puzzle": _answering(saving.puzzle_file),
        "record": _answering(saving.record_file),
        "analysis": _streaming(jobs.analysis, looking),
        "reply": _streaming(jobs.reply, looking),
        "proof": _streaming(jobs.proof, looking),
        "review": _streaming(jobs.review, reviewing),
    }
    routes = [Route(f"/{name}", endpoint, methods=["POST"]) for name, endpoint in endpoints.items()]
    return Starlette(
        routes=[Route("/", lambda _: Response(home, 200, _HEADERS, "text/html")), *routes],
        middleware=[Middleware(Guard, port=port)],
        exception_handlers=dict.fromkeys([InputError, HTTPException, ClientDisconnect, Exception], _refusal),
    )


def _answering(answer: Callable[[Asked], object]) -> Endpoint:
    async def endpoint(request: Request) -> Response:
        return _json(await run_in_threadpool(answer, await _asked(request)), 200)

    return endpoint


def _streaming(plan: Callable[[Asked], Work], lane: Lane) -> Endpoint:
    async def endpoint(request: Request) -> Response:
        work = await run_in_threadpool(plan, await _asked(request))
        return StreamingResponse(lane.lines(work), 200, _HEADERS, "application/x-ndjson")

    return endpoint


async def _asked(request: Request) -> Asked:
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > MOST_BYTES:
            raise HTTPException(413, f"the request is larger than the limit of {MOST_BYTES >> 20} MB")
    try:
        data = json.loads(body)
    except (ValueError, RecursionError):
        raise InputError("the request is not JSON") from None
    return Asked((await run_in_threadpool(Node.of, data, label="the request")).entries())


def _json(data: object, status: int) -> Response:
    """In ASCII, which can hold a lone surrogate of the user's."""
    return Response(json.dumps(data), status, _HEADERS, "application/json")


def _refusal(_: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return _json({"error": error.detail}, error.status_code)
    if isinstance(error, InputError):
        return _json({"error": str(error)}, 400)
    return _json({"error": f"hive-solve failed on this request: {error!r}"}, 500)
