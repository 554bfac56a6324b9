"""Only the board's own page, on this machine, may use the server."""

from __future__ import annotations

from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

LOOPBACK = "127.0.0.1"


class Guard:
    """A foreign Host would be DNS rebinding, and a foreign Origin another site's script."""

    def __init__(self, app: ASGIApp, port: int) -> None:
        self._app = app
        self._hosts = {name if port == 80 else f"{name}:{port}" for name in (LOOPBACK, "localhost")}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers = Headers(scope=scope)
        host = headers.get("host", "").lower()
        if host in self._hosts and headers.get("origin", f"http://{host}") == f"http://{host}":
            await self._app(scope, receive, send)
        else:
            await JSONResponse({"error": "this server answers only its own page"}, 403)(scope, receive, send)
