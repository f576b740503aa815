"""Serves the page on a loopback port."""

from __future__ import annotations

import secrets
import signal
import socket
import sys
import tempfile
import webbrowser
from pathlib import Path
from types import FrameType

import uvicorn
from fastapi import FastAPI
from nicegui import app, ui

from feelbench.errors import Error
from feelbench.pictures.web import WEB_FOLDER
from feelbench.studio.guard import Guard
from feelbench.studio.hub import Hub
from feelbench.studio.page import Page
from feelbench.studio.session import Session

_ICON = """<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16"><path d="M2 14Q8-9 14 14"
fill="none" stroke="#2b6cb0" stroke-width="3" stroke-linecap="round"/></svg>"""


class _Server(uvicorn.Server):
    """At a terminal, asks for a second Ctrl-C before it drops unsaved edits."""

    def __init__(self, config: uvicorn.Config, session: Session) -> None:
        super().__init__(config)
        self._session = session
        self._warned_of: dict[str, str] = {}

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        texts, names = self._session.workspace.texts, self._session.unsaved_names
        if sig == signal.SIGINT and sys.stderr.isatty() and names and texts != self._warned_of:
            self._warned_of = dict(texts)
            print(f"\nNot saved: {names}. Press Ctrl-C again to quit anyway.", file=sys.stderr)
        else:
            super().handle_exit(sig, frame)


def _open_in_browser(address: str, private_folder: Path) -> None:
    """By way of a file, since other accounts can read a browser's command line."""
    page = private_folder / "open.html"
    page.write_text(f'<meta http-equiv="refresh" content="0; url={address}">', encoding="utf-8")
    webbrowser.open(page.as_uri())


def serve(session: Session, port: int, *, open_browser: bool) -> None:
    """Returns when the user presses Ctrl-C."""
    try:
        listener = socket.create_server(("127.0.0.1", port))
    except OSError as error:
        raise Error(f"cannot listen on port {port}; choose another with --port: {error}") from None
    # Accepted sockets inherit this, and frames of live play must not wait for one another.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    port = listener.getsockname()[1]
    token = secrets.token_urlsafe(32)
    address = f"http://127.0.0.1:{port}/?token={token}"
    private = tempfile.TemporaryDirectory(prefix="feelbench-")
    hub = Hub(session)

    @ui.page("/")
    def index() -> None:
        Page(hub)

    def announce() -> None:
        print(address, flush=True)
        if open_browser:
            _open_in_browser(address, Path(private.name))

    app.add_static_files("/studio", Path(__file__).parent / "static", max_cache_age=0)
    app.add_static_files("/web", WEB_FOLDER, max_cache_age=0)
    app.on_startup(hub.start)
    app.on_startup(announce)
    app.on_shutdown(private.cleanup)
    site = FastAPI(openapi_url=None)
    ui.run_with(
        site,
        title="feelbench",
        favicon=_ICON,
        tailwind=False,
        reconnect_timeout=30,
        message_history_length=0,
        binding_refresh_interval=None,
        gzip_middleware_factory=None,
        show_welcome_message=False,
    )
    config = uvicorn.Config(
        Guard(site, port, token),
        log_level="warning",
        ws_per_message_deflate=False,
        proxy_headers=False,
    )
    _Server(config, session).run([listener])
