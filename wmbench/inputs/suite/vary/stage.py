"""What every draw of a task's episodes needs to know."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property

from wmbench.core.camera import Camera
from wmbench.core.judge.condition import Condition
from wmbench.core.robot.robot import Robot
from wmbench.core.scene.scene import Scene
from wmbench.inputs.suite.instructions import exchange, named_objects, rename_rule
from wmbench.inputs.suite.prompts import find_ambiguity, list_templates
from wmbench.inputs.suite.schema import EpisodeEntry, Placement, SuiteFile, TaskFile


@dataclass(frozen=True, eq=False)
class Stage:
    """A task in its suite. No draw may depend on its expert, which is no part of the suite's hash."""

    header: SuiteFile
    file: TaskFile
    build: Callable[[EpisodeEntry], tuple[Scene, Camera]]  # raises `ValueError` for a wrong entry
    build_robots: Callable[[EpisodeEntry], tuple[Robot, ...]]  # likewise

    @property
    def swap(self) -> tuple[str, str] | None:
        return self.file.vary.swap if self.file.vary else None

    @cached_property
    def goals(self) -> list[Condition]:
        """The task's goal, and that of its scenes' other instruction."""
        return [self.file.goal, *([rename_rule(self.file.goal, exchange(self.swap))] if self.swap else [])]

    @cached_property
    def targets(self) -> list[str]:
        """The objects that the goals are about."""
        return list(dict.fromkeys(name for goal in self.goals for name in named_objects(goal)))

    def find_ambiguity(self, entry: EpisodeEntry, objects: Mapping[str, Placement]) -> str | None:
        """Say why a prompt would not name exactly one target among these objects, for either instruction."""
        prompts, placed = [entry.prompt] if entry.prompt else list_templates(self.file), self.file.objects | {**objects}
        casts = [placed, *([swap_objects(placed, self.swap)] if self.swap else [])]
        causes = (find_ambiguity(prompts, self.header, cast, named_objects(self.file.goal)) for cast in casts)
        return next(filter(None, causes), None)


def swap_objects(objects: Mapping[str, Placement], pair: tuple[str, str]) -> dict[str, Placement]:
    """Give two objects each other's names. The scene stays as it is."""
    names = exchange(pair)
    return {
        names.get(name, name): one.model_copy(update={"container": names[one.container]})
        if one.container in names
        else one
        for name, one in objects.items()
    }
