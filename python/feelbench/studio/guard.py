"""Keeps others out: any site's page, and any account here, can reach a loopback port."""

from __future__ import annotations

import secrets

from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

# Vue compiles its templates in the browser, and NiceGUI starts from inline scripts.
_POLICY = "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:; frame-ancestors 'none'"
_REFUSAL = "Open the address that `feelbench studio` printed, with its token."


class Guard:
    """Passes on only what has the token, and is addressed to this port from its own page.

    The token comes in the address, as `?token=`. The answer to that sets a cookie, which the page's
    later requests and sockets carry.
    """

    def __init__(self, app: ASGIApp, port: int, token: str) -> None:
        self._app = app
        self._token = token
        # A browser sends a host's cookies to all of its ports, so each studio names its own.
        self._cookie = f"feelbench-{port}"
        suffix = "" if port == 80 else f":{port}"
        self._hosts = {f"127.0.0.1{suffix}", f"localhost{suffix}"}

    def _is_from_own_page(self, headers: Headers) -> bool:
        host = headers.get("host", "").lower()
        own = f"http://{host}"
        # Following a link here is harmless. Images and scripts on other sites send no origin.
        embedded = headers.get("sec-fetch-site", "none") not in ("none", "same-origin") and (
            headers.get("sec-fetch-dest") != "document"
        )
        return host in self._hosts and headers.get("origin", own) == own and not embedded

    def _is_token(self, text: str | None) -> bool:
        return secrets.compare_digest((text or "").encode(), self._token.encode())

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
            return
        request = HTTPConnection(scope)
        in_address = self._is_token(request.query_params.get("token"))
        has_token = in_address or self._is_token(request.cookies.get(self._cookie))

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.append("Content-Security-Policy", _POLICY)
                headers.append("Referrer-Policy", "same-origin")
                if in_address:
                    cookie = f"{self._cookie}={self._token}; Path=/; HttpOnly; SameSite=Strict"
                    headers.append("Set-Cookie", cookie)
            await send(message)

        if has_token and self._is_from_own_page(request.headers):
            await self._app(scope, receive, send_with_headers)
        elif scope["type"] == "websocket":
            await send({"type": "websocket.close", "code": 1008})
        else:
            await PlainTextResponse(_REFUSAL, status_code=403)(scope, receive, send)
