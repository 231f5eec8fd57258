"""A loaded suite: its tasks, and each episode's scene and camera."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from wmbench.core.camera import Camera
from wmbench.core.judge.verdict import Task
from wmbench.core.robot.model import FRANKA, RobotModel
from wmbench.core.scene.scene import Scene
from wmbench.inputs.suite.look import PLAIN, Look
from wmbench.inputs.suite.schema import EpisodeEntry
from wmbench.inputs.suite.skills import Sides, Skill
from wmbench.utils.errors import WmbenchError, unknown


@dataclass(frozen=True, eq=False)
class Episode:
    """One start state of a task. Its files are relative to the suite's assets."""

    task: Task
    number: int
    scene: Scene
    camera: Camera
    first_frame: str | None
    prompt: str | None
    prompt_file: str | None
    expert: tuple[Skill | Sides, ...] = ()  # the skills that solve it, if its task names them
    splats: Path | None = None  # the folder of the Gaussians that show it
    actor: str = "robot"  # what its videos show, or "hand"
    prompt_corrections: tuple[tuple[str, str], ...] = ()  # wrong words of a borrowed prompt, with the right ones
    look: Look = PLAIN  # its room, light and hands, if it is rendered
    factor: str | None = None  # what is changed in it, such as `light`, `all` or `none`
    prompts: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # its `short` and `detailed` paraphrases
    nouns: Mapping[str, str] = field(default_factory=dict)  # what a prompt calls each object
    entry: EpisodeEntry | None = field(default=None, compare=False, repr=False)  # as a task file would list it

    @property
    def layout(self) -> int:
        """Give the number that it shares with those of its task whose objects stand alike."""
        return self.number if self.entry is None or self.entry.layout is None else self.entry.layout

    @property
    def stem(self) -> str:
        """Give the path of the episode's files in the plain layout, without a suffix."""
        return f"{self.task.name}/episode_{self.number:06d}"


@dataclass(frozen=True, eq=False)
class Suite:
    """A set of tasks with their episodes, as `load_suite` returns it."""

    name: str
    description: str
    folder: Path
    sha256: str  # of its suite and task files
    extractor: str
    needs_clone: bool  # whether its first frames and prompts are in a clone of RoboWM-Bench
    tasks: Mapping[str, Task]
    aliases: Mapping[str, str]
    episodes: tuple[Episode, ...]
    actor: str = "robot"  # or "hand"
    seed: int = 0
    varied: tuple[str, ...] = ()  # the tasks whose episodes are drawn from the seed
    file: Path = Path()  # the suite file
    scenes_sha256: str = ""  # the `sha256` of the suite that it is `like`, or else its own
    splats: Path | None = None  # as in each episode
    robot: RobotModel = FRANKA
    left_out: Mapping[str, str] = field(default_factory=dict)  # tasks that its robot cannot do, with the reasons
    durations: Mapping[str, float] = field(default_factory=dict)  # s that a video of each task needs
    templates: Mapping[str, Sequence[str]] = field(default_factory=dict)  # each task's prompts, as they are written
    follows_arms: bool = False  # whether its objects, cameras or starts are drawn to suit where its arms stand

    def task_name(self, name: str) -> str:
        """Resolve the name of the task that is called, or also known as, `name`."""
        name = self.aliases.get(name, name)
        if name in self.left_out and name not in self.tasks:
            raise WmbenchError(f"{self.robot.name} cannot do {name}: {self.left_out[name]}. Choose another --task.")
        if name not in self.tasks:
            raise unknown(f"{self.name} task", name, self.tasks)
        return name

    def select(self, tasks: Sequence[str] = ()) -> list[Episode]:
        """List the episodes of `tasks`, given by name or alias, or of all tasks."""
        names = {self.task_name(name) for name in tasks} or self.tasks.keys()
        return [episode for episode in self.episodes if episode.task.name in names]

    def episode(self, task: str, number: int) -> Episode:
        """Find the episode of this `number` in a `task`, which is given by its name or an alias."""
        for episode in self.select([task]):
            if episode.number == number:
                return episode
        raise WmbenchError(f"The task {task} of {self.name} has no episode {number}.")
