"""What `--page` and `--page-file` do."""

from __future__ import annotations

import shlex
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import numpy as np

from real2sim.photo import sam, segment
from real2sim.photo.command import gather_hints
from real2sim.photo.hints import PhotoHints
from real2sim.photo.page.html import hints_as_data, hints_name, render_page
from real2sim.photo.page.server import PageServer
from real2sim.photo.page.session import Session
from real2sim.photo.picture import Photo, open_photo
from real2sim.photo.suite import FRAME, HINTS
from real2sim.photo.twin import Twin
from wmbench.inputs.video.readers.image import read_still
from wmbench.utils.errors import WmbenchError, require
from wmbench.utils.files import write_text

_MARK = b'<meta name="generator" content="wmbench real2sim photo">'


def serve_page(
    image: Path, out: Path, hints: Path | None, robot: str | None, port: int, announce: Callable[[str, str], None]
) -> Twin | None:
    """Serve the page until it is finished or interrupted, and return the twin that it saved last.

    Args:
        image: A photo, or a video, of which frame 0 is taken.
        out: The suite's folder.
        hints: The hints file to start from. By default that of `out`, if it is a suite of this photo.
        robot: A built-in robot's name or a robot's file, in place of the hints' `robot`.
        port: On loopback; 0 takes any that is free.
        announce: Is given the page's address once it answers, and the `ticket` for a browser.
    """
    require(sam.PACKAGES, "The page", sam.EXTRA)
    session = _open_session(image, out, hints, robot)
    actions = {action.__name__: action for action in (session.outlines, session.twin, session.propose, session.save)}
    with PageServer(session.page, actions, port) as server, suppress(KeyboardInterrupt):
        server.worker.submit(segment.prepare, session.photo)  # if that fails, the first click says why
        announce(server.address, server.ticket)
        server.serve_forever()
    return session.saved


def write_page(image: Path, out: Path, hints: Path | None, robot: str | None, path: Path) -> None:
    """Write the page as one file at `path`, which shows the twin of the hints and saves new ones."""
    if path.suffix.lower() not in (".html", ".htm"):
        raise WmbenchError(f"The page's file must end in .html, unlike {path}.")
    if path.exists() and not (path.is_file() and _is_page(path)):
        raise WmbenchError(f"{path} exists, and is no page of this command. Choose another name.")
    session, answer = _open_session(image, out, hints, robot), None
    if session.hints.objects:
        try:
            answer = session.twin(hints_as_data(session.hints))
        except WmbenchError as error:
            answer = {"refusal": str(error)}
    words = ["wmbench", "real2sim", "photo", str(image), "--hints", hints_name(session.photo), "--out", str(out)]
    commands = [("Move it to the folder in which this page was made, and there make the suite", shlex.join(words))]
    write_text(path, render_page(session.photo, session.hints, served=False, answer=answer, commands=commands))


def _is_page(path: Path) -> bool:
    with path.open("rb") as file:
        return _MARK in file.read(256)


def _open_session(image: Path, out: Path, hints: Path | None, robot: str | None) -> Session:
    photo = open_photo(image)
    return Session(photo, gather_hints(hints or _earlier_hints(photo, out), robot), out)


def _earlier_hints(photo: Photo, out: Path) -> Path | PhotoHints:
    is_ours = (out / HINTS).is_file() and (out / FRAME).is_file()
    return out / HINTS if is_ours and np.array_equal(read_still(out / FRAME), photo.picture) else PhotoHints()
