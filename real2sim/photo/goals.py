"""The `goal` of a hints file, and the task that it stands for."""

from __future__ import annotations

import re
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from real2sim.photo import goal_templates as templates
from wmbench.core.camera import Camera
from wmbench.core.geometry import Array
from wmbench.core.scene.scene import Scene
from wmbench.inputs.suite.suite import Episode
from wmbench.synthetic.experts.execution import NoExpertError, solve
from wmbench.utils.errors import WmbenchError, unknown
from wmbench.utils.schema import Name, Strict

LONGEST_PROMPT = 4000  # characters
SHORTEST_ARROW = 0.02  # m from an object to the place that it is pushed towards
_DIRECTIONS = {"right": 0, "away": 90, "left": 180, "near": 270}  # degrees, anticlockwise in the picture
_DIRECTION_WORDS = (  # at every 45 degrees
    "to the right",
    "to the right and away from the camera",
    "away from the camera",
    "to the left and away from the camera",
    "to the left",
    "to the left and towards the camera",
    "towards the camera",
    "to the right and towards the camera",
)


class Goal(Strict):
    """What a video is to show, as one of the templates."""

    template: Literal["lift", "put_on", "put_in", "push", "open", "close"]
    object: Name  # what the hand or gripper moves
    target: Name | None = None  # for `put_on` and `put_in`, where it goes
    direction: Literal["left", "right", "away", "near"] | None = None  # for `push`, as the camera sees it
    towards: tuple[float, float] | None = None  # px; in place of `direction`, a point of the table
    prompt: Annotated[str, Field(max_length=LONGEST_PROMPT)] | None = None  # `{actor}` is the hand or the robot arm
    name: Name | None = None  # of the task, and so of its videos' folder; by default the template's

    @model_validator(mode="after")
    def _check(self) -> Self:
        if (self.target is not None) != self.template.startswith("put"):
            raise ValueError("`put_on` and `put_in` need a `target`, and no other template has one")
        if self.target == self.object:
            raise ValueError("the `target` must be another object")
        if (self.direction is not None) + (self.towards is not None) != (self.template == "push"):
            raise ValueError("`push` needs either `direction` or `towards`, and no other template has them")
        if (self.name or "").lower() in ("suite", "hints"):
            raise ValueError(f"a task cannot be called '{self.name}', which names another file of its folder")
        return self

    @property
    def task_name(self) -> str:
        return self.name or self.template


def build_task(goal: Goal | None, scene: Scene, camera: Camera) -> dict[str, Any]:
    """Write out a goal as the `name`, `description`, `prompt`, `steps`, `goal` and `expert` of a task file.

    Args:
        goal: The template, and the objects that it speaks of. None lifts the smallest loose object, or opens something.
        scene: The twin at its start. It needs no robots.
        camera: The photo's camera, in whose pixels `goal.towards` is given.

    Raises:
        WmbenchError: If the template does not suit these objects.
    """
    goal = goal or _default_goal(scene)
    names = [name for name in (goal.object, goal.target) if name]
    for name in names:
        if name not in scene.bodies:
            raise unknown("object", name, scene.bodies)
    if goal.template == "push":
        way, words = _push_direction(goal, scene, camera)
        task = templates.push(scene, goal.object, way, words)
    else:
        task = templates.BY_NAME[goal.template](scene, *names)
    prompt = " ".join((goal.prompt or "").split()) or f"{task.pop('prompt')} The camera does not move."
    for word in re.findall(r"\{([\w-]+)\}", prompt):
        if word != "actor" and word not in scene.bodies:
            raise WmbenchError(f"The prompt's {{{word}}} is neither {{actor}} nor an object. Remove its braces.")
    rules = {key: task[key] for key in ("steps", "goal", "expert")}
    return {"name": goal.task_name, "description": task["description"], "prompt": prompt, **rules}


def try_expert(episode: Episode) -> str | None:
    """Let the scripted expert do an episode. Return None if it succeeds, and otherwise a warning in plain words."""
    try:
        failure = solve(episode).verdict.failure
    except NoExpertError as error:
        cause = str(error)
    else:
        if failure is None:
            return None
        cause = failure.message
    return (
        f"A scripted arm could not do this task in the twin, so a good video may fail too. {cause} "
        "Check the objects' sizes, and that they are within an arm's reach."
    )


def _default_goal(scene: Scene) -> Goal:
    bodies = scene.bodies
    if loose := [name for name, body in bodies.items() if body.model.loose]:
        smallest = min(loose, key=lambda name: np.ptp(bodies[name].model.bounds(), axis=0).prod())
        return Goal(template="lift", object=smallest)
    for name, body in bodies.items():
        if joint := body.model.joint:
            return Goal(template="open" if 2 * abs(body.joint) < np.ptp(joint.range) else "close", object=name)
    raise WmbenchError("Nothing in the twin can move, so it has no task. Mark an object that is not fixed.")


def _push_direction(goal: Goal, scene: Scene, camera: Camera) -> tuple[Array, str]:
    """Find the level unit vector (3,) of a push, and its words."""
    right = camera.rotation[:, 0] * (1, 1, 0)
    right /= np.linalg.norm(right)
    away = np.cross((0, 0, 1), right)
    if goal.direction:
        angle = np.radians(_DIRECTIONS[goal.direction])
    else:
        body, ray = scene.bodies[goal.object], camera.rays(np.array(goal.towards))
        start = templates.centre(body)
        if ray[2] >= 0:
            raise WmbenchError("The point to push towards is above the horizon. Choose one on the table.")
        arrow = camera.position + ray * (templates.span(body)[0] - camera.position[2]) / ray[2] - start
        if np.linalg.norm(arrow[:2]) < SHORTEST_ARROW:
            raise WmbenchError(f"The point to push towards is under '{goal.object}'. Choose one further from it.")
        angle = np.arctan2(arrow @ away, arrow @ right)
    return np.cos(angle) * right + np.sin(angle) * away, _DIRECTION_WORDS[round(angle / (np.pi / 4)) % 8]
