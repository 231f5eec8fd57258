"""Where each part of a scene is in its stage."""

from __future__ import annotations

import re

from wmbench.core.scene.scene import Scene

WORLD = "/World"
TABLE, FLOOR, CAMERA, OBJECTS = (f"{WORLD}/{name}" for name in ("table", "floor", "camera", "objects"))


def arm(index: int) -> str:
    return f"{WORLD}/arm{index}"


def arm_root(index: int) -> str:
    """Locate the joint that bolts an arm down, which is the root of its articulation."""
    return f"{arm(index)}/joints/base"


def object_root(scene: Scene, name: str) -> str:
    """Locate the prim that holds all of an object. A prim's name cannot have a hyphen, or start with a digit."""
    given: dict[str, str] = {}
    for one in sorted(scene.names, key=lambda one: not one.isidentifier()):
        legal = re.sub(r"^(?=\d)", "_", one.replace("-", "_"))
        while legal in given.values():
            legal += "_"
        given[one] = legal
    return f"{OBJECTS}/{given[name]}"


def body(scene: Scene, name: str) -> str:
    """Locate a rigid object's moving part. With a joint or a spring it stands beside its mount or its sprung cap."""
    model = scene.bodies[name].model
    return object_root(scene, name) + ("/body" if model.joint or model.spring else "")


def cap(scene: Scene, name: str) -> str:
    """Locate the parts of a rigid object that ride on its spring."""
    return f"{object_root(scene, name)}/cap"


def stream(scene: Scene, name: str) -> str:
    return f"{object_root(scene, name)}/stream"


def drops(scene: Scene, name: str) -> list[str]:
    holder = object_root(scene, name)
    return [f"{holder}/drop{number}" for number in range(len(scene.liquids[name].points))]
