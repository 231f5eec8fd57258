"""The driver of a model in Python: `frame, actions -> frames`."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable, Iterator
from operator import attrgetter
from pathlib import Path
from typing import Any, Protocol

import cv2
import numpy as np

from wmbench.core.geometry import Array
from wmbench.core.rollout import Rollout
from wmbench.inputs.suite.suite import Episode
from wmbench.inputs.video.decode import read_image
from wmbench.inputs.video.encode import write_video
from wmbench.scoring.batch import Progress
from wmbench.synthetic.filming.film import make_studio
from wmbench.synthetic.filming.settings import COMMENT, FilmSettings
from wmbench.synthetic.probes.case_folder import INPUTS, PROBES, Case, CaseFolder
from wmbench.synthetic.probes.commands import Commands
from wmbench.synthetic.probes.provenance import Origin, hash_case, read_origin
from wmbench.utils.errors import WmbenchError
from wmbench.utils.files import read_text
from wmbench.utils.user_code import hash_model, import_callable

SIMULATOR = "simulator"
SIMULATOR_WIDTH, QUALITY = 640, 16


class WorldModel(Protocol):
    def __call__(self, frame: Array, actions: Commands, /) -> Iterable[Any]:
        """Return RGB frames (H, W, 3) at even times, from `frame` to the last action: bytes, or floats from 0 to 1."""


def run_probes(
    cases: Path | str,
    model: WorldModel | str,
    out: Path | str,
    *,
    overwrite: bool = False,
    progress: Progress | None = None,
) -> int:
    """Have a model make the videos that `out` lacks, and return their number.

    Args:
        cases: The `out` of `make_probes`.
        model: A function from a first frame and actions to frames; its `module:name`; or `simulator`.
        out: The folder of the videos. One there of another model or of other cases stops the call.
        overwrite: Whether to make again all videos of earlier calls.
        progress: Is called with the number of videos that are done, and of all.
    """
    probes, out = CaseFolder(Path(cases)), Path(out)
    if probes.key.kind != PROBES:
        raise WmbenchError(f"{cases} holds demonstrations, and no actions. Give a folder of `wmbench probe make`.")
    call = None if model == SIMULATOR else _import_model(model) if isinstance(model, str) else model
    maker = hash_model(call) if call else SIMULATOR
    origins = {case: Origin(hash_case(probes, case) or "", maker) for case in probes.key.cases}
    left = [case for case in sorted(origins, key=attrgetter("stem")) if _is_due(out, case, origins[case], overwrite)]
    for done, case in enumerate(left, start=1):
        given = probes.folder / INPUTS / case.stem
        commands = Commands.load(given.with_suffix(".npz"), read_text(given.with_suffix(".txt")).strip())
        if call is None:
            frames = list(render_truth(probes.episode(case), probes.truth(case), commands.time))
        else:
            first = read_image(given.with_suffix(".png"))
            frames = read_frames(call(first.copy(), commands), first, commands, case.stem)
        rate = max(round((len(frames) - 1) / commands.time[-1]), 1)
        comment = str(origins[case]) if call else f"{COMMENT} {origins[case]}"
        write_video(out / f"{case.stem}.mp4", frames, rate, QUALITY, comment)
        if progress:
            progress(done, len(left))
    return len(left)


def _is_due(out: Path, case: Case, origin: Origin, overwrite: bool) -> bool:
    """Tell whether a case's video is to be made. Raise if a file is in its place that may be neither kept nor lost."""
    path = out / f"{case.stem}.mp4"
    if not os.path.lexists(path):
        return True
    found = read_origin(path)
    if found is None:
        raise WmbenchError(f"{path} does not say which case and model it is of. Move it away, or choose another --out.")
    if found != origin and not overwrite:
        other = "other cases, such as another seed's" if found.case != origin.case else "another model, or other code"
        raise WmbenchError(f"{path} was made with {other}. Choose another --out, or give --overwrite to replace it.")
    return overwrite


def render_truth(episode: Episode, rollout: Rollout, times: Array) -> Iterator[Array]:
    """Render the simulator's own video, at `times` of the commands."""
    studio = make_studio(episode, "robot", FilmSettings(SIMULATOR_WIDTH, 1).size(episode.camera), fine=False)
    for time in times:
        joints, openings, poses, points = rollout.state(int(np.abs(rollout.video_time - time).argmin()))
        yield studio.draw(poses, points, arms=list(zip(joints, openings, strict=True)))


def _import_model(name: str) -> WorldModel:
    if not all(name.rpartition(":")):
        raise WmbenchError(f"The model is {json.dumps(name)}. Give it as module:function, or as {SIMULATOR}.")
    return import_callable(name, "a frame and actions")


def read_frames(answer: Any, first: Array, commands: Commands, stem: str) -> list[Array]:
    """Check a model's `answer` for the episode `stem`, and return it as RGB frames of even size.

    With one frame fewer than there are commands, the `first` is taken to be left out.
    """
    frames = [_to_picture(stem, frame) for frame in answer] if isinstance(answer, Iterable) else []
    given = len(frames)
    if frames and given == len(commands.time) - 1:
        frames.insert(0, cv2.resize(first, frames[0].shape[1::-1], interpolation=cv2.INTER_AREA))
    if len(frames) < 2 or len({frame.shape for frame in frames}) > 1:
        raise WmbenchError(f"For {stem} the model must return two or more frames of one size; it gave {given}.")
    return [np.ascontiguousarray(frame[: len(frame) // 2 * 2, : frame.shape[1] // 2 * 2]) for frame in frames]


def _to_picture(stem: str, frame: Any) -> Array:
    values = np.array(frame.detach().cpu() if hasattr(frame, "detach") else frame)
    shares = values.dtype.kind == "f" and bool(np.all((values > -0.2) & (values < 1.2)))
    is_rgb = values.ndim == 3 and values.shape[2] == 3 and min(values.shape[:2]) >= 2
    if not (is_rgb and (shares or values.dtype == np.uint8)):
        wanted = "Frames are (height, width, 3), in bytes or as floats from 0 to 1."
        raise WmbenchError(f"For {stem} the model gave a frame of {values.dtype} {values.shape}. {wanted}")
    return np.rint(values.clip(0, 1) * 255).astype(np.uint8) if shares else values
