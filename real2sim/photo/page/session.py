"""What the page asks of one photo. Every request is a set of hints, and is answered as the command would answer it."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from real2sim.photo.command import list_next_steps
from real2sim.photo.fit import NoScaleError, fit_twin
from real2sim.photo.goals import build_task, try_expert
from real2sim.photo.hints import PhotoHints
from real2sim.photo.page.drawing import describe_twin, round_lines
from real2sim.photo.page.html import hints_as_data, render_page
from real2sim.photo.picture import Photo
from real2sim.photo.segment import outline_marks
from real2sim.photo.suite import write_suite
from real2sim.photo.twin import Twin
from wmbench.inputs.suite.load import load_suite
from wmbench.utils.errors import WmbenchError

Answer = dict[str, Any]
_STATE_A_SIZE = "State one size of an object, or tell more under Scale."


class Session:
    """A photo that is being marked, and the folder for its suite."""

    def __init__(self, photo: Photo, hints: PhotoHints, out: Path) -> None:
        self.photo, self.out = photo, out
        self.hints = hints  # the latest, with which a reloaded page goes on
        self.saved: Twin | None = None
        self._fitted: Twin | None = None

    def page(self) -> str:
        return render_page(self.photo, self.hints, served=True)

    def outlines(self, content: Any) -> Answer:
        """Trace the marked objects, which needs no camera."""
        traced = outline_marks(self.photo, _parse(content))
        return {"outlines": {name: round_lines(lines) for name, lines in traced.items()}}

    def twin(self, content: Any) -> Answer:
        """Fit the twin. A goal that does not suit it is refused, and the twin is still shown."""
        self.hints = _parse(content)
        twin = self._fit(self.hints)
        try:
            prompt = build_task(twin.hints.goal, twin.scene, twin.camera)["prompt"]
        except WmbenchError as error:
            return {"twin": describe_twin(twin), "refusal": str(error)}
        return {"twin": describe_twin(twin), "prompt": prompt.replace("{actor}", twin.actor)}

    def propose(self, content: Any) -> Answer:
        try:
            hints = fit_twin(self.photo, _parse(content)).hints
        except NoScaleError as error:
            hints = error.hints
        if not hints.objects:
            raise WmbenchError("No object was found. Click on each one.")
        return hints_as_data(hints)

    def save(self, content: Any) -> Answer:
        """Write the suite, try its task, and tell what to do next."""
        self.hints = _parse(content)
        twin = self._fit(self.hints)
        write_suite(self.photo, twin, self.out)
        trouble = try_expert(load_suite(self.out).episodes[0])
        self.saved = replace(twin, warnings=(*twin.warnings, trouble)) if trouble else twin
        task = build_task(twin.hints.goal, twin.scene, twin.camera)["description"]
        return {
            "out": str(self.out),
            "task": f"It scores videos of a {twin.actor}. The task: {task}",
            "commands": list_next_steps(self.photo.path, twin, self.out),
            "warnings": self.saved.warnings,
        }

    def _fit(self, hints: PhotoHints) -> Twin:
        if not hints.objects:
            raise WmbenchError("Mark an object first.")
        if self._fitted is None or self._fitted.hints != hints:
            try:
                self._fitted = fit_twin(self.photo, hints)
            except NoScaleError as error:  # its way out is worded for a file
                raise WmbenchError(f"{str(error).partition('. ')[0]}. {_STATE_A_SIZE}") from error
        return self._fitted


def _parse(content: Any) -> PhotoHints:
    try:
        return PhotoHints.model_validate(content)
    except ValidationError as error:
        problem = error.errors()[0]
        place = " ".join(map(str, problem["loc"][problem["loc"][:1] == ("objects",) :])) or "the hints"
        raise WmbenchError(f"For {place}: {problem['msg'].removeprefix('Value error, ')}.") from error
