"""Measure the poses of `robowm-human` from the hints in placements.yaml, and print the tables of placements.md.

python results/placements.py fit CLONE CLIPS [--write] [--overlays DIR]
python results/placements.py segment CLONE CLIPS    (needs `transformers`)
python results/placements.py rest

CLIPS has the two-hand videos, as `<alias>/<episode>_human_rgb.mp4`.
"""

import argparse
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Literal

import av
import cv2
import mujoco
import numpy as np

from real2sim.place.command import read_photo
from real2sim.place.contour import contour
from real2sim.place.hints import Hint, HintsFile
from real2sim.place.known_scene import read_stage
from real2sim.place.overlay import overlay
from real2sim.place.scene import place_objects
from wmbench.core.actions import Actions
from wmbench.core.geometry import Array, apply, transform
from wmbench.inputs.suite.load import load_suite
from wmbench.inputs.suite.suite import Episode
from wmbench.inputs.suite.yaml_file import read_yaml
from wmbench.sim.mujoco.engine import MujocoEngine
from wmbench.sim.mujoco.model import build_spec, pose_arms
from wmbench.utils.files import make_folder, write_text
from wmbench.utils.schema import Strict

SEGMENTER = "facebook/sam2.1-hiera-tiny"
CROP = 512  # px; the segmenter sees a square around one object, at half its usual size
CROP_MARGIN = 1.5  # the square's side over the object's
PROMPT_MARGIN = 8  # px around the projected object, so that the prompt does not draw the answer
PROMPT_SHARE = 0.06  # of its size at most, or the segmenter takes the tablecloth's cell around the cube
WRONG_BY = (0.015, 0.015, 0.0)  # m; a control, to show that the check can fail
RESTING_TIME = 2.0  # s


class AllHints(Strict):
    format: Literal[1]
    tasks: dict[str, dict[int, dict[str, Hint]]]


SUITE, STAGE = load_suite("robowm-human"), read_stage("robowm-human")
HINTS = read_yaml(Path(__file__).with_suffix(".yaml"), AllHints, 1).tasks


def photos(clone: Path, clips: Path) -> Iterator[tuple[Episode, dict[str, Hint], Array]]:
    folders = {task: alias for alias, task in SUITE.aliases.items()}
    for episode in SUITE.episodes:
        if episode.first_frame:
            photo = read_photo(clone / episode.first_frame)
        else:
            with av.open(clips / folders[episode.task.name] / f"{episode.number}_human_rgb.mp4") as video:
                photo = next(video.decode(video=0)).to_ndarray(format="bgr24")
        yield episode, HINTS[episode.task.name][episode.number], photo


def print_table(headings: str, rows: dict[str, list[list[float]]]) -> None:
    """For each row and column, the median and the largest value."""
    print(f"| {headings} |\n|{'---|' * (headings.count('|') + 1)}")
    for name, values in {**rows, "all": [row for group in rows.values() for row in group]}.items():
        cells = (f"{np.median(column):.1f} / {max(column):.1f}" for column in zip(*values, strict=True))
        print(f"| {name} | {len(values)} | {' | '.join(cells)} |")
    print()


def fit(clone: Path, clips: Path, write: bool, overlays: Path | None) -> None:
    residuals, corners = defaultdict(list), defaultdict(list)
    for episode, hints, photo in photos(clone, clips):
        placed = place_objects(photo, HintsFile(format=1, objects=hints), STAGE)
        for name, one in placed.items():
            residuals[one.model].append([one.residual])
            for point in hints[name].points:
                miss = one.shape.project(one.pose, point.position(one.shape.mesh.bounds)) - point.pixel
                corners[one.model].append([np.linalg.norm(miss)])
            if write:
                rewrite(episode, name, one.entry())
        if overlays:
            make_folder(overlays / episode.task.name)
            cv2.imwrite(str(overlays / f"{episode.stem}.png"), overlay(photo, placed))
    print_table("Model | Objects | Residual, px", residuals)
    print_table("Model | Hinted points | Miss, px", corners)


def rewrite(episode: Episode, name: str, entry: str) -> None:
    """Replace one object's line in its task file, and leave the rest as it is."""
    path = SUITE.folder / f"{episode.task.name}.yaml"
    line = rf"(^  - number: {episode.number}\b.*\n(?:    .*\n)*?      {name}: )\{{.*\}}"
    text, count = re.subn(line, rf"\g<1>{entry}", path.read_text(), flags=re.MULTILINE)
    if count != 1:
        raise SystemExit(f"{path} has no line for '{name}' in episode {episode.number}.")
    write_text(path, text)


def poses(episode: Episode) -> dict[str, Array]:
    """Each object's `world_from_model`, as the task file has it."""
    found = {name: cloth.world_from_body for name, cloth in episode.scene.cloths.items()}
    for name, body in episode.scene.bodies.items():
        axis = body.model.slide.axis if body.model.slide else np.zeros(3)
        found[name] = body.world_from_body @ transform(np.multiply(axis, body.joint))
    return found


def segmenter() -> Callable[[Array], Callable[[Array], Array]]:
    """A function of a crop, which gives a function from a box in it to a mask."""
    import torch
    from transformers import Sam2Config, Sam2Model

    torch.set_grad_enabled(False)
    config = Sam2Config.from_pretrained(SEGMENTER)
    config.prompt_encoder_config.image_size = CROP
    config.vision_config.backbone_feature_sizes = [[CROP // stride] * 2 for stride in (4, 8, 16)]
    model = Sam2Model.from_pretrained(SEGMENTER, config=config).eval()

    def look_at(crop: Array) -> Callable[[Array], Array]:
        normalised = (crop[..., ::-1] / 255 - [0.485, 0.456, 0.406]) / [0.229, 0.224, 0.225]
        embeddings = model.get_image_embeddings(torch.tensor(normalised).permute(2, 0, 1)[None].float())

        def mask(box: Array) -> Array:
            prompt = torch.tensor(box).float().reshape(1, 1, 4)
            logits = model(image_embeddings=embeddings, input_boxes=prompt, multimask_output=False).pred_masks
            return cv2.resize(logits[0, 0, 0].numpy(), (CROP, CROP)) > 0

        return mask

    return look_at


def distances_to(mask: Array, pixels: Array) -> Array:
    """The distance from each pixel to the outer boundary of the mask's largest piece."""
    pieces, _ = cv2.findContours(mask.astype(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    boundary = max(pieces, key=cv2.contourArea)
    return np.abs([cv2.pointPolygonTest(boundary, pixel, True) for pixel in pixels.tolist()])


def segment(clone: Path, clips: Path) -> None:
    look_at, by_model, by_task = segmenter(), defaultdict(list), defaultdict(list)
    for episode, hints, photo in photos(clone, clips):
        posed = {name: (STAGE.mesh(hints[name].model), pose) for name, pose in poses(episode).items()}
        rows = []
        for name, (mesh, pose) in posed.items():
            covers = [posed[housing]] if (housing := hints[name].slides_in) else []
            lines = [contour(mesh, transform(by) @ pose, episode.camera, covers) for by in ((0, 0, 0), WRONG_BY)]
            low, high = lines[0].pixels.min(axis=0), lines[0].pixels.max(axis=0)
            scale = CROP / (CROP_MARGIN * max(high - low) + 8 * PROMPT_MARGIN)
            shift = CROP / 2 - scale * (low + high) / 2
            mask_in = look_at(cv2.warpAffine(photo, np.c_[scale * np.eye(2), shift], (CROP, CROP)))
            margin = min(PROMPT_MARGIN, PROMPT_SHARE * max(high - low))
            rows.append([])
            for line in lines:
                box = np.array([line.pixels.min(axis=0) - margin, line.pixels.max(axis=0) + margin])
                rows[-1].append(
                    distances_to(mask_in(box * scale + shift), line.pixels[line.outline] * scale + shift) / scale
                )
            by_model[hints[name].model].append([np.median(distances) for distances in rows[-1]])
        by_task[episode.task.name].append([np.median(np.concatenate(column)) for column in zip(*rows, strict=True)])
    print_table("Model | Objects | Distance, px | Moved by 21 mm", by_model)
    print_table("Task | Episodes | Distance, px | Moved by 21 mm", by_task)


def overlap(episode: Episode) -> float:
    """The deepest that one rigid thing starts inside another, in metres."""
    scene = episode.scene
    data = mujoco.MjData(build_spec(scene).compile())
    pose_arms(data, [robot.joints for robot in scene.robots], [robot.opening for robot in scene.robots])
    for name, body in scene.bodies.items():
        if body.model.slide:
            data.joint(name).qpos = body.joint
    mujoco.mj_forward(data.model, data)
    return abs(data.contact.dist.min(initial=0))


def rest() -> None:
    rows = defaultdict(list)
    for episode in SUITE.episodes:
        scene = episode.scene
        rollout = MujocoEngine().execute(scene, Actions.still(scene.robots), RESTING_TIME)
        paths = [rollout.points[name].reshape(len(rollout.time), -1, 3) for name in scene.cloths]
        paths += [rollout.centre(name)[:, None] for name in scene.liquids]
        paths += [apply(rollout.world_from_body[n][:, None], body.model.bounds()) for n, body in scene.bodies.items()]
        drift = max(np.linalg.norm(path - path[0], axis=-1).max() for path in paths)
        rows[episode.task.name].append([1000 * drift, 1000 * overlap(episode)])
    print_table("Task | Episodes | Drift, mm | Overlap, mm", rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    commands = parser.add_subparsers(required=True)
    parsers = {function: commands.add_parser(function.__name__) for function in (fit, segment, rest)}
    for function, command in parsers.items():
        command.set_defaults(function=function)
        if function is not rest:
            command.add_argument("clone", type=Path)
            command.add_argument("clips", type=Path)
    parsers[fit].add_argument("--write", action="store_true", help="put the poses into the task files")
    parsers[fit].add_argument("--overlays", type=Path, help="a folder for the overlay pictures")
    arguments = vars(parser.parse_args())
    arguments.pop("function")(**arguments)
