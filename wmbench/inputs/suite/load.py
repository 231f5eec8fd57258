"""The loader of suites. Every name in a task file is checked here, before anything runs."""

from __future__ import annotations

import hashlib
import math
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from wmbench.core.camera import Camera
from wmbench.core.geometry import Array, rotation_about_z, transform
from wmbench.core.judge.condition import RESERVED_NAMES
from wmbench.core.judge.verdict import Task
from wmbench.core.robot.model import FRANKA, RobotModel
from wmbench.core.robot.robot import Robot
from wmbench.core.scene.cloth import Cloth, ClothModel
from wmbench.core.scene.cutting import halve
from wmbench.core.scene.liquid import Liquid, LiquidModel, fill
from wmbench.core.scene.scene import Body, Model, Scene
from wmbench.core.scene.shapes import Vessel
from wmbench.inputs.objects.assembly import Assembly
from wmbench.inputs.robots.load import load_robot
from wmbench.inputs.suite.durations import needed_duration
from wmbench.inputs.suite.instructions import exchange, named_objects, rename_rule
from wmbench.inputs.suite.locate import SUITE_FILE, read_header, suite_file
from wmbench.inputs.suite.look import PLAIN
from wmbench.inputs.suite.prompts import choose_actor, fill_prompt, find_ambiguity, list_templates, name_objects
from wmbench.inputs.suite.schema import FORMAT_VERSION, EpisodeEntry, Joints, Placement, SuiteFile, TaskFile
from wmbench.inputs.suite.skills import check_expert
from wmbench.inputs.suite.suite import Episode, Suite
from wmbench.inputs.suite.vary.episodes import follows_arms, list_entries
from wmbench.inputs.suite.vary.frozen import frozen_path, read_frozen
from wmbench.inputs.suite.vary.stage import Stage
from wmbench.utils.errors import WmbenchError
from wmbench.utils.files import read_text
from wmbench.utils.yaml_file import find_yaml, read_yaml

BASE_WIDTH = 0.2  # m; two arms cannot stand nearer together
# No score depends on the expert, so that editing it leaves the hash as it is, and runs stay comparable.
_EXPERT_BLOCK = re.compile(r"^expert:.*\n(?:[ -].*\n)*", re.MULTILINE)
_ROBOT_LINE = re.compile(r"^robot:.*\n", re.MULTILINE)


def load_suite(suite: str | Path) -> Suite:
    """Load a suite, and check all its files.

    Args:
        suite: The name of a built-in suite, or the path of your own suite's folder or suite file.
    """
    path = suite_file(suite)
    header, source = read_header(path)
    robot = _load_robot(header, source)
    for name, stand in header.arms.items():
        with _locate_errors(f"{source}, arm '{name}'"):
            _check_joints(stand.joints, robot)
    texts, tasks, varied = [read_text(one) for one in dict.fromkeys((path, source))], {}, []
    episodes: list[Episode] = []
    if robot != FRANKA:  # it counts by its content, wherever its files are
        texts = [_ROBOT_LINE.sub("", text) for text in texts]
        texts[-1] += f"\nrobot {robot.digest}"
    texts[-1] += "".join(f"\nfiles {model.source}" for model in header.models.values() if isinstance(model, Assembly))
    aliases: dict[str, str] = {}
    stages: dict[str, Stage] = {}
    splats = (source.parent / header.splats).resolve() if header.splats else None
    for name in dict.fromkeys(header.tasks):
        task_path = find_yaml(source.parent, name)
        file = read_yaml(task_path, TaskFile, FORMAT_VERSION)
        if file.name != name:
            raise WmbenchError(f"{task_path} calls its task '{file.name}'. The name must be that of the file.")
        if taken := set(file.aliases) & {*header.tasks, *aliases}:
            raise WmbenchError(f"{task_path}: the alias '{min(taken)}' already names a task.")
        steps = {step: rule for entry in file.steps for step, rule in entry.items()}
        tasks[name] = Task(name, steps, file.goal, file.reference, file.example)
        aliases |= dict.fromkeys(file.aliases, name)
        texts.append(_EXPERT_BLOCK.sub("", read_text(task_path)))
        varied += [name] if file.vary else []
        stages[name] = make_stage(header, file, robot)
        if frozen := read_frozen(drawn := frozen_path(source.parent, stages[name]), stages[name]):
            texts.append(read_text(drawn))
        with _locate_errors(f"{task_path}, vary"):
            entries = list_entries(stages[name], frozen)
        for entry in sorted(entries, key=lambda entry: entry.number):
            with _locate_errors(f"{task_path}, episode {entry.number}"):
                if episodes and (episodes[-1].task.name, episodes[-1].number) == (name, entry.number):
                    raise ValueError("two episodes have this number")
                episodes.append(_build_episode(stages[name], entry, tasks[name], splats))
    return Suite(
        name=header.name,
        description=header.description,
        folder=path.parent,
        sha256=_sha256(texts),
        extractor=header.extractor,
        needs_clone=header.assets == "robowm",
        tasks=tasks,
        aliases=aliases,
        episodes=tuple(episodes),
        actor=choose_actor(header),
        seed=header.seed,
        varied=tuple(varied),
        file=path,
        scenes_sha256=_sha256(texts if source == path else texts[1:]),
        splats=splats,
        robot=robot,
        left_out=header.left_out,
        durations={name: needed_duration(stage.file) for name, stage in stages.items()},
        templates={name: list_templates(stage.file) for name, stage in stages.items()},
        follows_arms=any(map(follows_arms, stages.values())),
    )


def make_stage(header: SuiteFile, file: TaskFile, robot: RobotModel) -> Stage:
    view, robots = partial(_build_view, header, file, model=robot), partial(_build_robots, header, file, model=robot)
    return Stage(header, file, view, robots)


@contextmanager
def _locate_errors(place: str) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise WmbenchError(f"{place}: {error}.") from error


def _sha256(texts: list[str]) -> str:
    return hashlib.sha256("\n".join(line for text in texts for line in text.splitlines()).encode()).hexdigest()


def _build_episode(stage: Stage, entry: EpisodeEntry, task: Task, splats: Path | None) -> Episode:
    header, file, actor = stage.header, stage.file, choose_actor(stage.header)
    (scene, camera), objects = stage.build(entry), file.objects | entry.objects
    if entry.swap:
        task = replace(task, other=rename_rule(task.goal, exchange(entry.swap)))
    for rule in (*task.steps.values(), task.goal, task.reference, task.other):
        if rule:
            rule.check(scene)
    check_expert(file.expert, scene)
    first_frame, prompt, nouns = entry.first_frame, entry.prompt, name_objects(header, objects)
    if first_frame is None and header.frames:
        pictured = entry.number if entry.pictured_as is None else entry.pictured_as
        first_frame = f"{header.frames}/{task.name}/episode_{pictured:06d}.webp"
    fill = partial(fill_prompt, actor=actor, arms=len(scene.robots), nouns=nouns)
    templates = [*filter(None, [entry.wording]), *list_templates(file)]
    if prompt is None and templates:
        prompt = fill(templates[0])
    prompts = {form: tuple(map(fill, texts)) for form, texts in file.prompts if texts}
    if (prompts or entry.swap) and (cause := find_ambiguity(templates, header, objects, named_objects(task.goal))):
        raise ValueError(cause)
    return Episode(
        task=task,
        number=entry.number,
        scene=scene,
        camera=camera,
        first_frame=first_frame,
        prompt=prompt,
        prompt_file=entry.prompt_file,
        expert=file.expert,
        splats=splats,
        actor=actor,
        prompt_corrections=tuple(entry.prompt_corrections.items()),
        look=entry.look or PLAIN,
        factor=entry.factor,
        prompts=prompts,
        nouns=nouns,
        entry=entry,
    )


def _build_view(header: SuiteFile, file: TaskFile, entry: EpisodeEntry, model: RobotModel) -> tuple[Scene, Camera]:
    """Build an episode's scene and its camera."""
    camera, look = entry.camera or file.camera, entry.look or PLAIN
    if camera not in header.cameras:
        raise ValueError(f"the suite has no camera '{camera}' (it has {', '.join(header.cameras)})")
    robots = _build_robots(header, file, entry, model)
    if entry.starts is not None:
        if len(entry.starts) != len(robots):
            raise ValueError(f"`starts` needs a list of joints for each arm, and the task has {len(robots)}")
        starts = (_check_joints(joints, model) for joints in entry.starts)
        robots = tuple(replace(robot, joints=joints) for robot, joints in zip(robots, starts, strict=True))
    if not look.hands.shown:
        robots = tuple(replace(robot, hand_at_tool=False) for robot in robots)
    scene = _build_scene(header, file.objects | entry.objects, robots)
    if look.table:
        scene = replace(scene, table=scene.table.model_copy(update=dict(look.table)))
    return scene, (entry.view or header.cameras[camera]).camera()


def _load_robot(header: SuiteFile, source: Path) -> RobotModel:
    try:
        return load_robot(header.robot, source.parent)
    except WmbenchError as error:
        raise WmbenchError(f"{source}, robot: {error}") from error


def _check_joints(angles: Joints | None, model: RobotModel) -> Array:
    joints = model.home if angles is None else np.array(angles)
    if len(joints) != model.dof:
        raise ValueError(f"`joints` has {len(joints)} angles, but the robot '{model.name}' has {model.dof} joints")
    if np.any((joints < model.lower) | (joints > model.upper)):
        raise ValueError("`joints` are outside the arm's limits; they are in radians")
    return joints


def _build_robots(header: SuiteFile, file: TaskFile, entry: EpisodeEntry, model: RobotModel) -> tuple[Robot, ...]:
    widest = model.gripper.max_opening
    if (opening := widest if entry.opening is None else entry.opening) > widest:
        raise ValueError(f"its `opening` is {opening:g} m, but the gripper opens to {widest:g} m")
    if not file.arms:
        if entry.joints is None:
            raise ValueError("it needs `joints`, unless its task names `arms`")
        return (Robot(_check_joints(entry.joints, model), opening, model=model),)
    if entry.joints is not None:
        raise ValueError(f"it cannot have `joints`: its task names `arms`, whose joints are in {SUITE_FILE}")
    if missing := set(file.arms) - header.arms.keys():
        raise ValueError(f"the suite has no arm '{min(missing)}' (it has {', '.join(header.arms) or 'no `arms`'})")
    stands = [header.arms[name] for name in file.arms]
    if len(stands) == 2 and math.dist(stands[0].at, stands[1].at) < BASE_WIDTH:
        raise ValueError(f"the bases of its arms overlap: they are less than {BASE_WIDTH:g} m apart")
    return tuple(
        Robot(
            _check_joints(stand.joints, model),
            opening,
            transform(stand.at, rotation_about_z(stand.yaw)),
            stand.compliant,
            stand.hand_at_tool,
            model,
        )
        for stand in stands
    )


def _build_scene(header: SuiteFile, objects: dict[str, Placement], robots: tuple[Robot, ...]) -> Scene:
    bodies: dict[str, Body] = {}
    cloths, liquids = {}, {}
    # Liquids come last, since they need their containers.
    for name, placed in sorted(objects.items(), key=lambda entry: entry[1].container is not None):
        if name in RESERVED_NAMES:
            raise ValueError(f"an object cannot be called '{name}'")
        if placed.model not in header.models:
            raise ValueError(f"the suite has no model '{placed.model}' (it has {', '.join(header.models)})")
        model = header.models[placed.model]
        has_links = isinstance(model, Assembly) and bool(model.links)
        if placed.joints and not has_links:
            raise ValueError(f"'{name}' has no `joints`: those are of a model from an MJCF file")
        low, high = model.joint.range if isinstance(model, Model) and model.joint else (0.0, 0.0)
        if not has_links and not low <= placed.joint <= high:
            raise ValueError(f"'{name}' cannot start at joint {placed.joint:g}: its range is {low:g} to {high:g}")
        if isinstance(model, LiquidModel):
            liquids[name] = _build_liquid(name, model, placed.container, bodies)
        elif placed.at is None:
            raise ValueError(f"'{name}' is not a liquid, so it is placed with `at`, not `in`")
        else:
            pose = transform([*placed.at, header.table.height + placed.raised], rotation_about_z(placed.yaw))
            if isinstance(model, ClothModel):
                cloths[name] = Cloth(model, pose)
                continue
            if isinstance(model, Assembly):
                own, piece = model.place(name, pose, placed.model, placed.joint, placed.joints), "joint"
            else:
                own, piece = halve(name, Body(model, pose, placed.joint, placed.model)), "half"
            if taken := own.keys() & (objects.keys() - {name} | bodies.keys()):
                raise ValueError(f"an object cannot be called '{min(taken)}': a {piece} of '{name}' has that name")
            bodies |= own
    if len({liquid.container for liquid in liquids.values()}) < len(liquids):
        raise ValueError("two liquids cannot start in one object")
    return Scene(header.table, bodies, robots, cloths, liquids)


def _build_liquid(name: str, model: LiquidModel, container: str | None, bodies: dict[str, Body]) -> Liquid:
    if container is None:
        raise ValueError(f"'{name}' is a liquid, so it is placed with `in`, not `at`")
    if container not in bodies:
        raise ValueError(f"'{name}' cannot be in '{container}', which is not one of its rigid objects")
    body = bodies[container]
    vessel = next((part for part in body.model.parts if isinstance(part, Vessel)), None)
    if vessel is None or body.model.joint:
        raise ValueError(f"'{name}' cannot be in '{container}': that needs a vessel, and no slide")
    return Liquid(model, container, fill(model, vessel, body.world_from_body))
