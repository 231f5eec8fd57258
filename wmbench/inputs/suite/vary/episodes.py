"""A task's episodes: each layout of its objects, under each change of the factors, with each of its instructions."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from itertools import product

from wmbench.inputs.suite.factors import FACTORS, TOGETHER, UNCHANGED, Factors
from wmbench.inputs.suite.instructions import named_objects, owner_of
from wmbench.inputs.suite.look import PLAIN
from wmbench.inputs.suite.prompts import choose_actor, list_templates
from wmbench.inputs.suite.schema import MOST_DRAWN, EpisodeEntry
from wmbench.inputs.suite.vary import appearance
from wmbench.inputs.suite.vary.distractors import add_distractors
from wmbench.inputs.suite.vary.draws import Draws
from wmbench.inputs.suite.vary.layouts import check_layouts, draw_layout
from wmbench.inputs.suite.vary.stage import Stage, swap_objects
from wmbench.inputs.suite.vary.start import draw_starts
from wmbench.inputs.suite.vary.viewpoint import draw_camera


def list_entries(stage: Stage, frozen: Sequence[EpisodeEntry] = ()) -> list[EpisodeEntry]:
    """List a task's episodes, or raise `ValueError`. Each depends only on the seed, the task's name and its number.

    With n variants of each layout, layout k has the numbers from k times n. `frozen` scenes are not drawn again.
    """
    file, factors = stage.file, merge_factors(stage)
    variants = _list_variants(stage, factors)
    repeats = len({entry.number for entry in file.episodes}) < len(file.episodes)  # the loader tells of that
    if not file.vary and (variants == [(None, False)] or repeats):
        return file.episodes
    if file.vary:
        check_layouts(stage, file.vary)
        _check_swap(stage)
    scenes, entries = _draw_scenes(stage, frozen), []
    for layout, index in _list_places(stage, len(variants)):
        label, swapped = variants[index]
        entry = _dress(stage, factors, scenes[layout, label], label) if label else scenes[layout, label]
        if len(variants) > 1:
            entry = entry.model_copy(update={"number": layout * len(variants) + index, "layout": layout})
        if stage.swap:
            entry = entry.model_copy(update={"swap": stage.swap})
        if stage.swap and swapped:
            update = {
                "objects": swap_objects(file.objects | entry.objects, stage.swap),
                "pictured_as": entry.number - 1,
            }
            entry = entry.model_copy(update=update)
        entries.append(entry)
    return entries


def draw_scenes(stage: Stage) -> list[EpisodeEntry]:
    """Draw where the objects, arms and camera are, in each layout under each factor. Each has its layout's number."""
    return list(_draw_scenes(stage, ()).values())


def _draw_scenes(stage: Stage, frozen: Sequence[EpisodeEntry]) -> dict[tuple[int, str | None], EpisodeEntry]:
    file, factors = stage.file, merge_factors(stage)
    variants, listed = _list_variants(stage, factors), {entry.number: entry for entry in file.episodes}
    scenes = {(entry.number, entry.factor): entry for entry in frozen}

    @cache
    def lay_out(number: int) -> EpisodeEntry:
        return draw_layout(stage, file.vary, number) if file.vary else listed[number]

    for layout, index in _list_places(stage, len(variants)):
        if (layout, label := variants[index][0]) not in scenes:
            scenes[layout, label] = _arrange(stage, factors, lay_out(layout), label) if label else lay_out(layout)
    return scenes


def _list_variants(stage: Stage, factors: Factors) -> list[tuple[str | None, bool]]:
    """List each variant's factor, and whether it has the other instruction."""
    return list(product(_list_changes(stage, factors), (False, True) if stage.swap else (False,)))


def _list_places(stage: Stage, variants: int) -> list[tuple[int, int]]:
    """List each episode's layout, and the index of its variant."""
    if not (vary := stage.file.vary):
        return list(product((entry.number for entry in stage.file.episodes), range(variants)))
    if (total := vary.episodes or variants * (vary.layouts or 0)) > MOST_DRAWN:
        raise ValueError(
            f"with {variants} variants of each layout it has {total} episodes, and {MOST_DRAWN} are the most"
        )
    return [divmod(number, variants) for number in range(total)]


def merge_factors(stage: Stage) -> Factors:
    """Return the suite's factors, with those that the task gives in their place."""
    given = stage.file.vary.model_fields_set & Factors.model_fields.keys() if stage.file.vary else ()
    merged = {name: getattr(stage.file.vary, name) for name in given}
    merged |= {"hands": None} if choose_actor(stage.header) == "robot" else {}
    return stage.header.vary.model_copy(update=merged)


def follows_arms(stage: Stage) -> bool:
    """Tell whether a task's scenes would be others if its arms were."""
    factors, objects = merge_factors(stage), stage.file.vary.objects.values() if stage.file.vary else ()
    return bool(factors.distractors or factors.start or factors.camera or any(one.anywhere for one in objects))


def _list_changes(stage: Stage, factors: Factors) -> list[str | None]:
    """List what each variant of a layout records as its factor."""
    names = [name for name in FACTORS if getattr(factors, name)]
    if stage.header.splats and (drawn := {"room", "light"} & {*names}):
        raise ValueError(f"the `{min(drawn)}` of a captured scene cannot change, since its splats show it")
    if names and (stage.header.assets or any(entry.first_frame for entry in stage.file.episodes)):
        raise ValueError(
            f"`{names[0]}` cannot change in episodes that name their `first_frame`. "
            "`wmbench generate --vary` renders their scenes instead"
        )
    if not names:
        return [None]
    return [UNCHANGED, *names] if factors.one_at_a_time else [TOGETHER if names[1:] else names[0]]


def _check_swap(stage: Stage) -> None:
    assert stage.file.vary
    objects = [*stage.file.objects, *stage.file.vary.objects]
    if not (pair := stage.swap):
        return
    if pair[0] == pair[1] or not {*pair} <= {*objects}:
        raise ValueError(f"`swap` takes two of the task's objects ({', '.join(objects)})")
    named = named_objects(stage.file.goal)
    if links := [name for name in named if name not in pair and owner_of(name, objects) in pair]:
        raise ValueError(f"`swap` exchanges whole objects, and the goal names '{links[0]}', which is a part of one")
    if not {*pair} & {*named}:
        raise ValueError("the goal names neither object of `swap`, so both prompts would ask for the same")
    prompts = list_templates(stage.file) or [""]
    if silent := [prompt for prompt in prompts if not any(f"{{{name}}}" in prompt for name in pair)]:
        raise ValueError(f"`swap` needs {{{pair[0]}}} or {{{pair[1]}}} in every prompt, and '{silent[0]}' has neither")


def _choose(stage: Stage, factors: Factors, layout: int, label: str) -> tuple[Factors, dict[str, Draws]]:
    """Return the factor that `label` names, or all. Each has its own draws, which no other factor shifts."""
    chosen = factors.model_copy(update={name: None for name in FACTORS if label not in (name, TOGETHER)})
    return chosen, {name: Draws(stage.header.seed, stage.file.name, layout, name) for name in FACTORS}


def _arrange(stage: Stage, factors: Factors, entry: EpisodeEntry, label: str) -> EpisodeEntry:
    """Apply the factors that place things: distractors, the start and the camera."""
    chosen, draws = _choose(stage, factors, entry.number, label)
    if chosen.distractors:
        if not entry.prompt and (entry.prompt_file or not list_templates(stage.file)):
            raise ValueError("`distractors` need a `prompt` in the task file, which is checked to name its target")
        if cause := stage.find_ambiguity(entry, entry.objects):
            raise ValueError(cause)
        entry = add_distractors(stage, entry, chosen.distractors, draws["distractors"])
    if chosen.start:
        entry = entry.model_copy(update={"starts": draw_starts(*stage.build(entry), chosen.start, draws["start"])})
    if chosen.camera:
        view = draw_camera(stage, *stage.build(entry), chosen.camera, draws["camera"])
        entry = entry.model_copy(update={"view": view})
    return entry.model_copy(update={"factor": label})


def _dress(stage: Stage, factors: Factors, entry: EpisodeEntry, label: str) -> EpisodeEntry:
    """Apply the factors that move nothing: the room, the light, the hands and the wording."""
    chosen, draws = _choose(stage, factors, entry.number, label)
    look: dict[str, object] = {}
    if chosen.room:
        look["room"], look["table"] = appearance.draw_room(chosen.room, draws["room"])
    if chosen.light:
        look["light"] = appearance.draw_light(chosen.light, draws["light"])
    if chosen.hands:
        look["hands"] = appearance.draw_hands(chosen.hands, draws["hands"])
    if chosen.wording:
        usual = list_templates(stage.file)[:1]
        forms = (getattr(stage.file.prompts, form) for form in chosen.wording.forms)
        if entry.prompt or entry.prompt_file or not (others := [t for form in forms for t in form if [t] != usual]):
            raise ValueError("`wording` needs `prompts` besides the task's usual one, and episodes without their own")
        entry = entry.model_copy(update={"wording": draws["wording"].choose(others)})
    return entry.model_copy(update={"look": (entry.look or PLAIN).model_copy(update=look)}) if look else entry
