"""The video above its execution at the moments that matter, as a PNG or PDF as wide as a paper's page."""

from __future__ import annotations

import re
import warnings
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from matplotlib import style
from matplotlib.figure import Figure
from PIL import Image

from wmbench.analysis.replay import MARK
from wmbench.analysis.replay.caption import FONT_SIZE, wrap
from wmbench.analysis.replay.moments import Moment, choose_moments
from wmbench.analysis.replay.playback import Playback
from wmbench.analysis.replay.scenery import film
from wmbench.analysis.replay.source_video import fit_camera, pick_pictures
from wmbench.core.camera import Camera
from wmbench.core.geometry import Array, apply
from wmbench.render.cycles.program import Quality
from wmbench.render.primitives import CUBE_CORNERS
from wmbench.utils.files import replacing
from wmbench.utils.table import printable

PICTURE = (1280, 1280)  # px; each is fitted into this before it is cropped
ASPECT, SMALLEST = 4 / 3, 0.6  # a crop's width over its height, and its least share of the picture's height
AROUND_TOOL, AROUND_ALL = 0.08, 0.05  # m kept in view around the tool; share of the picture's height around everything
WIDTH, SIDE, GAP, TEXT, LINE = 495.0, 11.0, 2.0, 7.0, 9.0  # pt; the page is 6.875 inches wide, as two columns are
LABEL_LINES, CAPTION_LINES, DPI = 3, 4, 400
INK, GREY, GREEN, RED = "#1a1a1a", "#5c5c5c", "#17692f", "#b3261e"
_STYLE = {"font.size": TEXT, "text.parse_math": False, "pdf.fonttype": 42}  # journals refuse the default, Type 3


def write_filmstrip(playback: Playback, path: Path, caption: str | bool = True, trace: Quality | None = None) -> str:
    """Write the PNG or PDF, and return the name of its renderer."""
    moments, shot, camera = (
        choose_moments(playback),
        playback.footage.shot,
        fit_camera(playback.footage.camera, PICTURE),
    )
    times = np.array([moment.time for moment in moments])
    samples = [*map(playback.sample_at, times[:-1]), len(playback.clock) - 1]
    rows = {"Video": list(pick_pictures(shot, times, camera))} if shot else {}
    with film(playback, camera, samples, trace) as (renderer, simulated):
        rows["Simulation"] = list(simulated)
    crop = _choose_crop(playback, camera, samples)
    rows = {name: [picture[crop] for picture in pictures] for name, pictures in rows.items()}
    with style.context(["default", _STYLE]), warnings.catch_warnings(), replacing(path) as temporary:
        warnings.filterwarnings("ignore", "Glyph .* missing")  # it is drawn as a box
        figure = _lay_out(rows, moments, playback.verdict.success, _caption(playback, caption))
        undated = {"CreationDate": None} if path.suffix.lower() == ".pdf" else {}
        figure.savefig(temporary, dpi=DPI, metadata={"Creator": MARK} | undated)
    return renderer


def is_filmstrip(path: Path) -> bool:
    """Tell whether a PNG or PDF was written here. A paper that includes a filmstrip is not one."""
    if path.suffix.lower() == ".png":
        try:
            with Image.open(path, formats=["PNG"]) as image:
                return image.info.get("Creator") == MARK
        except (OSError, ValueError, Image.DecompressionBombError):
            return False
    content = path.read_bytes()
    info = re.search(rb"/Info (\d+) 0 R[^>]*>>\s*startxref\s*\d+\s*%%EOF\s*$", content[-512:])
    return bool(info and re.search(rb"\n%b 0 obj\s*<<[^>]*/Creator \(%b\)" % (info[1], MARK.encode()), content))


def _choose_crop(playback: Playback, camera: Camera, samples: Sequence[int]) -> tuple[slice, slice]:
    """Choose the rows and columns that hold the tools and the objects, in the simulation and in the video."""
    rollout, size = playback.rollout, np.array([camera.width, camera.height])
    tools = rollout.scene.tool_poses(rollout.joints[samples])[..., None, :3, 3]
    points = [tools + AROUND_TOOL * np.sign(CUBE_CORNERS), *(path[samples] for path in rollout.points.values())]
    for name, poses in rollout.world_from_body.items():
        corners = np.where(CUBE_CORNERS < 0, *rollout.scene.bodies[name].model.bounds())
        points += [apply(pose, corners) for pose in poses[samples]]
    pixels = [camera.project(part.reshape(-1, 3)) for part in points]
    if (evidence := playback.selected.files.evidence) and playback.footage.shot:
        scale = camera.width / evidence.camera.width
        pixels += [track.reshape(-1, 2) * scale for track in evidence.tracks.pixels.values()]
    spots = np.concatenate(pixels)
    low, high = np.clip([np.nanmin(spots, axis=0), np.nanmax(spots, axis=0)], 0, size)
    needed = high - low + 2 * AROUND_ALL * camera.height
    height = max(needed[1], needed[0] / ASPECT, SMALLEST * camera.height)
    sides = np.minimum([height * ASPECT, height], size).astype(int)
    left, top = np.clip((low + high - sides) / 2, 0, size - sides).astype(int)
    return np.s_[top : top + sides[1], left : left + sides[0]]


def _caption(playback: Playback, caption: str | bool) -> list[str]:
    if not caption:
        return []
    row, verdict = playback.selected.row, playback.verdict
    title = caption if isinstance(caption, str) else f"{row.model}, {playback.title}" if row else playback.title
    told = f"{title.rstrip('.')}: {'success' if verdict.success else 'failure'}."
    return _wrap(f"{told} {verdict.failure.message}" if verdict.failure else told, WIDTH - SIDE, CAPTION_LINES)


def _wrap(text: str, room: float, lines: int) -> list[str]:
    """Wrap text into `room` points, less what a PDF's unhinted letters may take more."""
    return wrap(printable(text), int(0.97 * room * FONT_SIZE / TEXT), lines)


def _lay_out(rows: dict[str, list[Array]], moments: list[Moment], success: bool, caption: list[str]) -> Figure:
    """Lay the figure out in points, from its top left corner."""
    width = (WIDTH - SIDE + GAP) / len(moments) - GAP
    height = width * np.divide(*rows["Simulation"][0].shape[:2])
    told = [", ".join(moment.events) for moment in moments]
    told[-1] += ": success" if success else ": failure"
    labels = [_wrap(text, width, LABEL_LINES) for text in told]
    top = LINE * max(map(len, labels)) + GAP
    bottom = top + len(rows) * (height + GAP)
    whole = bottom + LINE * (1 + len(caption)) + GAP * bool(caption)
    figure = Figure(figsize=(WIDTH / 72, whole / 72))

    def write(x: float, y: float, text: str, colour: str = INK, **placing: object) -> None:
        figure.text(x / WIDTH, 1 - y / whole, text, {"color": colour, "ha": "center", "va": "baseline"} | placing)

    for column, (moment, label) in enumerate(zip(moments, labels, strict=True)):
        left = SIDE + column * (width + GAP)
        colour = (GREEN if success else RED) if moment.failure or moment is moments[-1] else INK
        for line, text in enumerate(reversed(label)):
            write(left + width / 2, top - 1.5 * GAP - line * LINE, text, colour)
        write(left + width / 2, bottom + TEXT - 1, f"{moment.time:z.1f} s", GREY)
        for row, pictures in enumerate(rows.values()):
            foot = top + row * (height + GAP) + height
            axes = figure.add_axes((left / WIDTH, 1 - foot / whole, width / WIDTH, height / whole))
            axes.imshow(pictures[column], aspect="auto")
            axes.set_axis_off()
    for row, name in enumerate(rows):
        write(SIDE / 2 - 1, top + row * (height + GAP) + height / 2, name, rotation=90, va="center")
    for line, text in enumerate(caption, 1):
        write(SIDE, bottom + GAP + TEXT - 1 + line * LINE, text, ha="left")
    return figure
