"""Writing a replay, where it can destroy nothing and nothing destroys it."""

from __future__ import annotations

import os
from collections.abc import Callable
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

import av

from wmbench.analysis.replay import APPLICATION, MARK
from wmbench.analysis.replay.movie import write_movie
from wmbench.analysis.replay.playback import Playback, load_playback
from wmbench.analysis.replay.selection import Where, choose_run, enclosing_run
from wmbench.core.actions import Actions
from wmbench.inputs.video.readers.packets import open_input
from wmbench.render.cycles.program import Quality
from wmbench.scoring.results.stale_outputs import REPLAYS
from wmbench.sim import usd
from wmbench.utils.errors import WmbenchError, install_hint, unknown
from wmbench.utils.files import make_folder

FILMSTRIPS = (".png", ".pdf")
FORMATS = (".mp4", *FILMSTRIPS, ".rrd", *usd.SUFFIXES)
RERUN_MAGIC, RERUN_HEADER = b"RRF", 512  # the bytes in which a recording names the program that made it
NO_RERUN = f"A .rrd file needs Rerun. {install_hint('viewer')}"


@dataclass(frozen=True)
class Replay:
    path: Path
    video: Path | None  # the one that it shows
    note: str | None  # why it shows none
    renderer: str | None  # `gl`, `software`, `splats`, `cycles` or `rtx`; None for a Rerun recording or a USD stage


def write_replay(
    run: Where,
    task: str | None = None,
    episode: int | None = None,
    *,
    model: str | None = None,
    sample: int | None = None,
    out: Path | str | None = None,
    caption: str | bool = True,
    actions: Actions | Path | str | None = None,
    videos: Path | str | None = None,
    suite: str | Path | None = None,
    assets: Path | str | None = None,
    progress: Callable[[int, int], None] | None = None,
    trace: Quality | None = None,
) -> Replay:
    """Write an episode's video beside its simulation, as a movie or a filmstrip.

    The result has its `path`, and the `video` that it shows or else a `note` on why it shows none.

    Args:
        run: A run, its folder, a sweep's, or one episode's folder, which needs no `task` or `episode`.
        task, episode, sample: Which to show. The sample is by default the first that was scored.
        model: Whose run of a sweep to show.
        out: A .mp4, a .png or .pdf (a filmstrip), .rrd (Rerun) or USD file. By default an MP4 in the run's `replays`.
        caption: False leaves the caption out, and a text replaces its title.
        actions: `Actions` or an .npz file, to execute instead of the stored ones.
        videos: Where the videos are now, if they have moved.
        suite: Your own suite, for its tasks' aliases, first frames and Gaussians; or which of a sweep's to show.
        assets: The clone of RoboWM-Bench, whose first frame is the backdrop if there is no video.
        progress: Called with the frames done and their total.
        trace: `draft` or `fine` path-traces the simulation with Blender, in its episode's room.
    """
    if out is not None:
        check_out(Path(out))
    run = choose_run(run, model, suite)
    shown = load_playback(run, task, episode, sample=sample, actions=actions, videos=videos, suite=suite, assets=assets)
    return write(shown, None if out is None else Path(out), caption, progress, trace)


def write(
    shown: Playback,
    out: Path | None,
    caption: str | bool = True,
    progress: Callable[[int, int], None] | None = None,
    trace: Quality | None = None,
) -> Replay:
    path, renderer = out or default_path(shown), None
    check_out(path)
    if trace and path.suffix.lower() not in (".mp4", *FILMSTRIPS):
        raise WmbenchError(f"{path} holds no pictures to trace. Give --out an .mp4, a .png or a .pdf.")
    try:
        make_folder(path.parent)
        if not os.access(path.parent, os.W_OK):
            raise WmbenchError(f"The folder {path.parent} cannot be written.")
    except WmbenchError as error:
        raise WmbenchError(f"{error} Choose another --out.") from error
    try:
        if path.suffix.lower() in usd.SUFFIXES:
            from wmbench.render.usd.export import write_stage

            write_stage(path, shown.rollout.scene, shown.selected.setup.camera, shown.rollout, shown.looks)
            return Replay(path, None, None, None)
        footage = shown.footage
        if path.suffix.lower() == ".rrd":
            from wmbench.analysis.replay.rerun_recording import write_recording

            write_recording(shown, path)
        elif path.suffix.lower() in FILMSTRIPS:
            from wmbench.analysis.replay.filmstrip import write_filmstrip

            renderer = write_filmstrip(shown, path, caption, trace)
        else:
            renderer = write_movie(shown, path, caption, progress, trace)
    except OSError as error:
        raise WmbenchError(f"Cannot write {path}: {error.strerror or error}.") from error
    return Replay(path, footage.path, footage.note, renderer)


def default_path(shown: Playback) -> Path:
    """Choose a path beside a run's episodes, since scoring replaces those. A folder without a run holds its own."""
    folder, ending = shown.selected.files.folder, "-edited.mp4" if shown.edited else ".mp4"
    run = shown.selected.run.folder if shown.selected.run else enclosing_run(folder)
    if run is None:
        return folder / f"replay{ending}"
    return run / REPLAYS / folder.resolve().parent.name / (folder.resolve().name + ending)


def check_out(path: Path) -> None:
    """Raise unless a replay can be written to `path`. Only an earlier replay is overwritten."""
    if path.suffix.lower() not in FORMATS:
        raise WmbenchError(f"Cannot write {path}. {unknown('replay format', path.suffix, FORMATS)}")
    if path.suffix.lower() == ".rrd" and find_spec("rerun") is None:
        raise WmbenchError(NO_RERUN)
    if path.suffix.lower() in usd.SUFFIXES:
        usd.check_installed()
    if run := enclosing_run(path):
        raise WmbenchError(f"{path} lies among the episodes of {run}, which scoring replaces. Choose another --out.")
    if os.path.lexists(path) and not _is_replay(path):
        raise WmbenchError(f"{path} exists and is not a replay, so it is left as it is. Choose another --out.")


def _is_replay(path: Path) -> bool:
    if not path.is_file():
        return False
    if path.suffix.lower() in usd.SUFFIXES:
        from wmbench.render.usd.export import is_replaceable

        return is_replaceable(path)
    if path.suffix.lower() in FILMSTRIPS:
        from wmbench.analysis.replay.filmstrip import is_filmstrip

        return not path.stat().st_size or is_filmstrip(path)
    with path.open("rb") as file:
        start = file.read(RERUN_HEADER)
        if not start or path.suffix.lower() == ".rrd":
            return not start or (start.startswith(RERUN_MAGIC) and APPLICATION.encode() in start)
        file.seek(0)
        try:
            with open_input(file, "mp4") as container:
                return container.metadata.get("comment") == MARK
        except av.FFmpegError:
            return False
