"""Drawing more objects into a scene, which the task is not about."""

from __future__ import annotations

import math
from dataclasses import replace
from itertools import count

import numpy as np

from wmbench.core.geometry import rotation_about_z, transform
from wmbench.core.scene.scene import Body, Model
from wmbench.inputs.suite.factors import DistractorsFactor
from wmbench.inputs.suite.prompts import are_confusable, kind_of
from wmbench.inputs.suite.schema import EpisodeEntry, Placement
from wmbench.inputs.suite.vary.draws import Draws, rounded
from wmbench.inputs.suite.vary.reach import draw_place
from wmbench.inputs.suite.vary.room_to_move import is_on_table, measure_gap, sweep_objects
from wmbench.inputs.suite.vary.stage import Stage
from wmbench.inputs.suite.vary.visibility import Box, hides_more, measure_hidden

LARGEST = (0.22, 0.22, 0.12)  # m, of a model of another kind that the suite does not list as a distractor
TRIES = 80  # places for one model


def add_distractors(stage: Stage, entry: EpisodeEntry, factor: DistractorsFactor, draws: Draws) -> EpisodeEntry:
    """Add objects that leave every prompt unambiguous. Raise `ValueError` if too few fit."""
    wanted = draws.choose(range(factor.count[0], factor.count[1] + 1))
    alike, others = (draws.shuffle(models) for models in _list_models(stage, entry, factor))
    added = 0
    for models, most in ((alike, min(factor.alike, wanted)), (others, wanted), (alike, wanted)):
        for model in models:
            if added < most and (placed := _place(stage, entry, model, factor.gap, draws)):
                entry, added = placed, added + 1
    if added < factor.count[0]:
        raise ValueError(
            f"only {added} of {factor.count[0]} distractors fit. Each needs a model that no prompt can be taken to "
            "mean, and a free place in reach and in view. Add models, name the target in every prompt, "
            "or lower their `count` or `gap`"
        )
    return entry


def _list_models(stage: Stage, entry: EpisodeEntry, factor: DistractorsFactor) -> tuple[list[str], list[str]]:
    """List the models of the first target's kind, and the others."""
    loose = {name: model for name, model in stage.header.models.items() if isinstance(model, Model) and model.loose}
    if wrong := [name for name in factor.models if name not in loose]:
        raise ValueError(f"the distractor '{wrong[0]}' is none of the suite's loose models ({', '.join(loose)})")
    objects = stage.file.objects | entry.objects
    kinds = [kind_of(objects[name].model) for name in stage.targets if name in objects][:1]
    small = [name for name, model in loose.items() if np.all(np.ptp(model.bounds(), axis=0) <= LARGEST)]
    alike = [name for name in factor.models or loose if kind_of(name) in kinds]
    return alike, [name for name in factor.models or small if name not in alike]


def _place(stage: Stage, entry: EpisodeEntry, model: str, gap: float, draws: Draws) -> EpisodeEntry | None:
    objects = stage.file.objects | entry.objects
    rigid = {name: one for name, one in stage.header.models.items() if isinstance(one, Model)}
    name = next(name for number in count(1) if (name := f"distractor{number}") not in objects)
    if any(one.model in rigid and are_confusable(model, one.model, rigid) for one in objects.values()):
        return None
    if stage.find_ambiguity(entry, objects | {name: Placement(model=model, at=(0, 0))}):
        return None
    scene, camera = stage.build(entry)
    taken = sweep_objects(scene, stage.goals).values()
    bounds = rigid[model].bounds()
    hidden = measure_hidden(scene, camera)
    for _ in range(TRIES):
        x, y, yaw = rounded((*draw_place(scene, draws), draws.between(-math.pi, math.pi)))
        body = Body(rigid[model], transform((x, y, scene.table.height), rotation_about_z(yaw)))
        corners = Box(body.world_from_body, bounds).corners
        if is_on_table(corners, scene.table) and all(measure_gap(corners, other) >= gap for other in taken):
            if hides_more(measure_hidden(replace(scene, bodies={**scene.bodies, name: body}), camera), hidden):
                continue
            added = entry.objects | {name: Placement(model=model, at=(x, y), yaw=yaw)}
            return entry.model_copy(update={"objects": added})
    return None
