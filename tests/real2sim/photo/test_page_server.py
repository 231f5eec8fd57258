"""Who may drive the page's server, and the options of the command that start it."""

import http.client
import json
import threading

import numpy as np
import pytest
from PIL import Image

from real2sim.photo.page.server import LARGEST_REQUEST, PageServer
from wmbench.utils.errors import WmbenchError


def refuse(_):
    raise WmbenchError("State a size.")


@pytest.fixture
def server():
    """With what its action `save` was given under `saved`."""
    saved = []
    actions = {"save": lambda content: saved.append(content) or {}, "refuse": refuse, "break": lambda _: 1 / 0}
    with PageServer(lambda: "<p>the photo</p>", actions) as server:
        server.saved, server.thread = saved, threading.Thread(target=server.serve_forever, args=[0.01])
        server.thread.start()
        yield server
        server.shutdown()


def request(server, method, path, body=b"{}", **headers):
    """Ask as the page does, except for `headers`; None leaves one out."""
    host = headers.get("Host") or f"127.0.0.1:{server.server_port}"
    headers = {"Host": host, "Origin": f"http://{host}"} | headers
    connection = http.client.HTTPConnection("127.0.0.1", server.server_port)
    given = {name: value for name, value in headers.items() if value is not None}
    connection.request(method, path.format(secret=server.secret), body if method == "POST" else None, given)
    with connection.getresponse() as response:
        return response.status, response.read().decode(), response.headers


def test_it_listens_on_loopback_and_answers_its_page_also_through_a_forwarded_port(server):
    assert server.socket.getsockname()[0] == "127.0.0.1"
    status, text, headers = request(server, "GET", "/{secret}/")
    assert (status, text, headers["X-Frame-Options"]) == (200, "<p>the photo</p>", "DENY")
    assert request(server, "POST", "/{secret}/save", b'{"a": 1}', Host="localhost:9000")[0] == 200
    assert server.saved == [{"a": 1}]


@pytest.mark.parametrize(
    ("method", "path", "headers"),
    [
        ("GET", "/", {}),
        ("GET", "/wrong/", {}),
        ("GET", "/{secret}/save", {}),
        ("GET", "/{secret}/", {"Host": "127.0.0.1.example.invalid"}),
        ("POST", "/save", {}),
        ("POST", "/{secret}x/save", {}),
        ("POST", "/{secret}/save", {"Host": "example.invalid"}),
        ("POST", "/{secret}/save", {"Origin": "http://example.invalid"}),
        ("POST", "/{secret}/save", {"Origin": "http://127.0.0.1:1"}),
        ("POST", "/{secret}/save", {"Origin": "null"}),
        ("POST", "/{secret}/finish", {"Origin": None}),
    ],
)
def test_a_request_that_is_not_the_pages_learns_and_does_nothing(server, method, path, headers):
    status, text, _ = request(server, method, path, b"", **headers)
    assert (status, server.saved) == (403, [])
    assert server.secret not in text and "the photo" not in text


def test_the_browsers_ticket_works_once(server):
    path = f"/{server.unused_ticket}/"
    assert server.ticket.endswith(path) and server.secret not in server.ticket
    assert request(server, "POST", f"{path}save", b"")[0] == 403
    status, _, headers = request(server, "GET", path)
    assert (status, headers["Location"]) == (303, f"/{server.secret}/")
    assert request(server, "GET", path)[0] == 403


def test_bad_requests_refusals_and_faults_leave_it_running_until_it_is_finished(server):
    assert request(server, "POST", "/{secret}/save", b"{")[0] == 400
    assert request(server, "POST", "/{secret}/save", b"", **{"Content-Length": str(LARGEST_REQUEST + 1)})[0] == 413
    assert json.loads(request(server, "POST", "/{secret}/refuse")[1]) == {"refusal": "State a size."}
    assert "wmbench itself failed" in request(server, "POST", "/{secret}/break")[1]
    assert request(server, "POST", "/{secret}/finish")[0] == 200
    server.thread.join(30)
    assert not server.thread.is_alive() and server.saved == []


def test_a_port_that_is_taken_is_named(server):
    with pytest.raises(WmbenchError, match=f"on port {server.server_port}"):
        PageServer(str, {}, server.server_port)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--page", "--page-file", "page.html"], "not both"),
        (["--port", "8000"], "go with --page"),
        (["--page-file", "table.png"], "must end in .html"),
        (["--page-file", "mine.html"], "is no page of this command"),
    ],
)
def test_wrong_options_are_refused_and_replace_nothing(cli, tmp_path, options, words):
    Image.fromarray(np.zeros((200, 200, 3), np.uint8)).save(tmp_path / "table.png")
    (tmp_path / "mine.html").write_text("mine")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    outcome = cli("real2sim", "photo", "table.png", "--out", "suite", *options)
    assert outcome.status and words in outcome.err
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
