"""A server on loopback that only the page can drive.

Other users of the machine lack the secret in its address. Other sites in the browser lack it too, and are also
refused by their `Host`, which is how a rebound domain shows, and by their `Origin`.
"""

from __future__ import annotations

import json
import logging
import re
import secrets
import threading
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

from wmbench.utils.bounded_read import MEGABYTE
from wmbench.utils.errors import WmbenchError

LARGEST_REQUEST = MEGABYTE  # bytes, as for a hints file
_LOCAL_HOST = re.compile(r"(127\.0\.0\.1|localhost)(:\d+)?")  # any port, since SSH may forward another
_HEADERS = {
    "Cache-Control": "no-store",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
}

Action = Callable[[Any], dict[str, Any]]


class PageServer(ThreadingHTTPServer):
    """Serves one page, and runs the actions that it posts one after another, on the thread of `worker`."""

    def __init__(self, page: Callable[[], str], actions: Mapping[str, Action], port: int = 0) -> None:
        self.page, self.actions, self.worker = page, actions, ThreadPoolExecutor(1)
        self.secret, self.unused_ticket = secrets.token_urlsafe(16), secrets.token_urlsafe(16)
        try:
            super().__init__(("127.0.0.1", port), _Handler)
        except OSError as error:
            raise WmbenchError(f"Cannot serve the page on port {port}: {error.strerror}. Give another.") from error

    @property
    def address(self) -> str:
        return f"http://127.0.0.1:{self.server_port}/{self.secret}/"

    @property
    def ticket(self) -> str:
        """An address that leads to the page once. It is for a browser's command line, which other users can read."""
        return f"http://127.0.0.1:{self.server_port}/{self.unused_ticket}/"

    def server_close(self) -> None:
        super().server_close()
        self.worker.shutdown(cancel_futures=True)  # a save that has begun is finished

    def handle_error(self, request: Any, client_address: Any) -> None:
        logging.getLogger(__name__).debug("A request was broken off.", exc_info=True)


class _Handler(BaseHTTPRequestHandler):
    server: PageServer
    timeout = 30  # s that a connection may stay silent

    def do_GET(self) -> None:
        if self._action(self.server.unused_ticket) == "":
            self.server.unused_ticket = secrets.token_urlsafe(16)
            self.send_response(HTTPStatus.SEE_OTHER)
            self.send_header("Location", f"/{self.server.secret}/")
            return self.end_headers()
        if self._action(self.server.secret) != "":
            return self.send_error(HTTPStatus.FORBIDDEN, explain="Open the whole address that the command printed")
        return self._send(self.server.page(), "text/html")

    def do_POST(self) -> None:
        action, length = self._action(self.server.secret), self.headers.get("Content-Length", "")
        if action is None or self.headers.get("Origin") != f"http://{self.headers['Host']}":
            return self.send_error(HTTPStatus.FORBIDDEN)
        if action != "finish" and action not in self.server.actions:
            return self.send_error(HTTPStatus.NOT_FOUND)
        if not length.isdecimal() or int(length) > LARGEST_REQUEST:
            return self.send_error(HTTPStatus.REQUEST_ENTITY_TOO_LARGE)
        try:
            content = json.loads(self.rfile.read(int(length)))
        except (ValueError, RecursionError):
            return self.send_error(HTTPStatus.BAD_REQUEST)
        if action != "finish":
            return self._send(json.dumps(self._run(action, content)), "application/json")
        self._send("{}", "application/json")
        return threading.Thread(target=self.server.shutdown).start()

    def _action(self, secret: str) -> str | None:
        """Return what follows the secret in the address, or None for a request that is not the page's."""
        given, slash, action = self.path.removeprefix("/").partition("/")
        is_ours = secrets.compare_digest(given.encode(), secret.encode())
        return action if is_ours and slash and _LOCAL_HOST.fullmatch(self.headers.get("Host", "")) else None

    def _run(self, action: str, content: Any) -> dict[str, Any]:
        try:
            return self.server.worker.submit(self.server.actions[action], content).result()
        except (WmbenchError, OSError) as error:
            return {"refusal": str(error)}
        except Exception as error:  # the user's marks outlive a fault of ours
            logging.getLogger(__name__).exception("The page's request '%s' failed.", action)
            return {"refusal": f"wmbench itself failed ({type(error).__name__}). The terminal has the details."}

    def _send(self, text: str, kind: str) -> None:
        body = text.encode(errors="replace")  # a file's name need not be valid Unicode
        self.send_response(HTTPStatus.OK)
        for name, value in {"Content-Type": f"{kind}; charset=utf-8", "Content-Length": len(body), **_HEADERS}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: Any) -> None:
        """Log nothing: the terminal is the user's, and every address holds the secret."""
