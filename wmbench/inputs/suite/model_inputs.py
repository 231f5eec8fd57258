"""What a video model is given: each episode's first frame and prompt, and a manifest of them."""

from __future__ import annotations

import json
from collections.abc import Sequence
from pathlib import Path

from wmbench.inputs.suite.assets import Assets
from wmbench.inputs.suite.subsets import Subset
from wmbench.inputs.suite.suite import Episode
from wmbench.inputs.video.decode import read_image
from wmbench.inputs.video.encode import encode_png
from wmbench.utils.errors import WmbenchError
from wmbench.utils.files import replacing

MANIFEST = "manifest.jsonl"
HEADING = "generation.json"  # beside a manifest of `evaluate`, which lists all that its model was asked for
FORMAT_VERSION = 1
# What makes a video unreadable, whatever its task. It hints at no way to solve one.
NEGATIVE_PROMPT = (
    "camera movement, zoom, scene cut, split screen, text, watermark, blur, distortion, extra arms, extra fingers, "
    "objects that appear, vanish or move by themselves"
)


def write_inputs(
    assets: Assets,
    out: Path,
    tasks: Sequence[str] = (),
    subset: Subset | None = None,
    seeds: int = 1,
    form: str | None = None,
) -> int:
    """Write the first frames and prompts in the plain layout, and return the number of episodes.

    No file that differs is overwritten. Example tasks are skipped: they have no first frame.
    With a `form`, the prompts are the tasks' `short` or `detailed` ones.
    """
    episodes = episodes_to_generate(subset or Subset.of(assets.suite), tasks)
    files, manifest = {}, []
    for episode in episodes:
        prompt = _choose_prompt(episode, form) if form else assets.prompt(episode)
        files[f"{episode.stem}.png"] = encode_png(read_image(assets.first_frame(episode)))
        files[f"{episode.stem}.txt"] = f"{prompt}\n".encode()
        row = {"format_version": FORMAT_VERSION, "suite": assets.suite.name}
        row |= {"task": episode.task.name, "episode": episode.number}
        row |= {"image": f"{episode.stem}.png", "prompt": prompt, "negative_prompt": NEGATIVE_PROMPT}
        row |= {"published_prompt": assets.published_prompt(episode)} if episode.prompt_corrections else {}
        row |= {"prompts": dict(episode.prompts)} if episode.prompts else {}
        row |= {"factor": episode.factor} if episode.factor else {}
        row |= {"duration": assets.suite.durations[episode.task.name]}
        for seed in range(seeds):
            manifest.append(row | {"seed": seed, "video": episode.stem + f"_seed{seed}" * (seeds > 1) + ".mp4"})
    files[MANIFEST] = "".join(json.dumps(row) + "\n" for row in manifest).encode()
    for name, content in files.items():
        if (out / name).exists() and (out / name).read_bytes() != content:
            raise WmbenchError(f"{out / name} exists with other content. Choose another --out.")
    for name, content in files.items():
        with replacing(out / name) as temporary:
            temporary.write_bytes(content)
    return len(episodes)


def _choose_prompt(episode: Episode, form: str) -> str:
    """Take an episode's prompt of one form. The layouts take turns with its paraphrases."""
    if not (prompts := episode.prompts.get(form)):
        raise WmbenchError(f"The task {episode.task.name} has no {form} prompt. Add `prompts` to its file.")
    if episode.entry and episode.entry.wording:
        raise WmbenchError(f"The wording of {episode.stem} is a factor. Leave --prompts out, or set its `forms`.")
    return prompts[episode.layout % len(prompts)]


def episodes_to_generate(subset: Subset, tasks: Sequence[str] = ()) -> list[Episode]:
    """List a subset's episodes of `tasks` that are not examples. Raise if there are none."""
    episodes = [episode for episode in subset.select(tasks) if not episode.task.example]
    if not episodes:
        raise WmbenchError(f"There is nothing to write: {skipped_examples(subset, tasks)}")
    return episodes


def skipped_examples(subset: Subset, tasks: Sequence[str] = ()) -> str | None:
    """Word the end of a sentence about the tasks that `write_inputs` skips, if there are any."""
    names = dict.fromkeys(episode.task.name for episode in subset.select(tasks) if episode.task.example)
    return f"examples have no first frame and are not part of the score ({', '.join(names)})." if names else None


def corrected_prompts(subset: Subset, tasks: Sequence[str] = ()) -> list[str]:
    """Say in a sentence each which prompts differ from the published ones, and how."""
    return [
        f"Corrected the prompt of {episode.stem}: the published one says '{wrong}' for the {right}."
        for episode in subset.select(tasks)
        for wrong, right in episode.prompt_corrections[:1]
    ]
