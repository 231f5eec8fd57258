"""What `wmbench real2sim photo` does."""

from __future__ import annotations

import shlex
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from real2sim.photo.fit import NoScaleError, fit_twin
from real2sim.photo.goals import try_expert
from real2sim.photo.hints import PhotoHints, read_hints
from real2sim.photo.picture import is_video, open_photo
from real2sim.photo.suite import FRAME, OVERLAY, PROPOSED, write_proposals, write_suite
from real2sim.photo.twin import Twin
from wmbench.inputs.suite.load import load_suite
from wmbench.utils.errors import WmbenchError


def make_suite(
    image: Path | str,
    out: Path | str,
    hints: Path | str | PhotoHints | None = None,
    robot: str | None = None,
    progress: Callable[[int, int, str], None] | None = None,
) -> Twin:
    """Make a suite from one photo, and return its twin, whose `warnings` should be read.

    Args:
        image: A photo of a table, or a video, of which frame 0 is taken.
        out: The suite's folder. A file in it that was edited is never replaced.
        hints: A hints file, or its content: the marked objects, their sizes and the goal. Without any, objects are
            proposed.
        robot: A built-in robot's name or a robot's file, in place of the hints' `robot`.
        progress: Is told the number of each stage, their count, and its name.

    Raises:
        WmbenchError: If the photo and the hints do not determine the scene.
    """
    out, given, photo = Path(out), gather_hints(hints, robot), open_photo(image)
    try:
        twin = fit_twin(photo, given, progress)
    except NoScaleError as error:
        if given.objects or not error.hints.objects or not write_proposals(photo, error.hints, out):
            raise
        found = f"{out / OVERLAY} shows {len(error.hints.objects)} proposed objects"
        raise WmbenchError(f"{error} {found}: edit {out / PROPOSED}, and give it as --hints.") from error
    write_suite(photo, twin, out)
    trouble = None if twin.proposed else try_expert(load_suite(out).episodes[0])
    return replace(twin, warnings=(*twin.warnings, trouble)) if trouble else twin


def gather_hints(hints: Path | str | PhotoHints | None, robot: str | None) -> PhotoHints:
    """Read the hints if they are a file, and let `robot` take the place of theirs."""
    given = read_hints(Path(hints)) if isinstance(hints, Path | str) else hints or PhotoHints()
    if robot:
        return given.model_copy(update={"robot": str(Path(robot).resolve()) if Path(robot).is_file() else robot})
    return given


def list_next_steps(image: Path, twin: Twin, out: Path) -> list[tuple[str, str]]:
    """List what to do with a written suite, each as a sentence and a command."""
    (episode,) = load_suite(out).episodes
    weights = ["--weights", twin.hints.weights] if twin.hints.weights and twin.camera_source == "robot" else []
    options = shlex.join(["--suite", str(out), "--task", episode.task.name, "--episode", "0", *weights])
    if is_video(image):
        return [("Score this video", f"wmbench score {shlex.quote(str(image))} {options}")]
    give = f'Give {out / FRAME} to your model with the prompt "{episode.prompt}"'
    return [(f"{give} Then score its video", f"wmbench score VIDEO {options}")]
