"""Checking the captions of a dataset that `wmbench demos` wrote.

`wmbench captions --json` prints `format_version`, the `counts` of each verdict, and `episodes`. Each has its
`episode_index`, `task`, `episode`, `caption`, a `reason`, and one of these as its `verdict`:

    right: The motion does what the caption asks.
    attempted: It fails, at the instruction that its scene was drawn for, which the caption gives.
    wrong: It does or tries something else, or the caption speaks of something that the scene lacks.
    unclear: The caption is worded as none of the suite's prompts, or the motion fails too early to tell.
"""

from __future__ import annotations

from collections import Counter
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any, get_args

from wmbench.core.judge.verdict import Task
from wmbench.inputs.logs.lerobot import INFO
from wmbench.inputs.logs.parquet_file import read_demo
from wmbench.inputs.suite.load import load_suite
from wmbench.inputs.suite.suite import Suite
from wmbench.scoring.batch import Progress
from wmbench.scoring.discovery.demo_suites import SUITE
from wmbench.scoring.parallel.worker import WorkerLost
from wmbench.scoring.parallel.worker_context import WorkerContext
from wmbench.synthetic.captions.dataset import Demonstration, read_demonstrations
from wmbench.synthetic.captions.meanings import CaptionReader, Meaning, list_others
from wmbench.synthetic.captions.verdicts import Verdict, judge_caption
from wmbench.synthetic.work_items import EpisodeItem, run_items
from wmbench.utils.errors import WmbenchError

FORMAT_VERSION = 1
VERDICTS = get_args(Verdict)


def check_captions(dataset: Path | str, *, jobs: int = 1, progress: Progress | None = None) -> dict[str, Any]:
    """Execute each demonstration in its scene, and tell whether it does what its caption says. Nothing is written.

    It returns what `wmbench captions --json` prints.

    Args:
        dataset: A folder that `wmbench demos` wrote. Its captions may have been changed since.
        jobs: The number of worker processes.
        progress: Called with the episodes done and their total.
    """
    folder = Path(dataset)
    if not ((folder / INFO).is_file() and (folder / SUITE).is_dir()):
        cause = f"it lacks {INFO} or {SUITE}, which has its scenes" if folder.is_dir() else "there is no such folder"
        raise WmbenchError(f"{folder} is not a finished dataset of `wmbench demos`: {cause}.")
    suite = load_suite(folder / SUITE)
    reader, results = CaptionReader(suite), dict[int, dict[str, Any]]()
    items = [_make_item(demo, suite, reader) for demo in read_demonstrations(folder)]
    with closing(run_items(items, jobs)) as finished:
        for item, result in finished:
            if isinstance(result, WorkerLost):
                raise WmbenchError(f"Cannot check episode {item.demo.index}. {result.message}")
            results[item.demo.index] = result
            if progress:
                progress(len(results), len(items))
    counts = Counter(result["verdict"] for result in results.values())
    found = {"counts": {name: counts[name] for name in VERDICTS}, "episodes": [results[key] for key in sorted(results)]}
    return {"format_version": FORMAT_VERSION, "kind": "captions", **found}


@dataclass(frozen=True, eq=False, kw_only=True)
class _CheckCaptions(EpisodeItem):
    demo: Demonstration
    meanings: dict[str, Meaning]  # of each of its captions
    others: list[tuple[str, Task]]

    def run(self, context: WorkerContext) -> dict[str, Any]:
        episode, (task, number, _) = self.episode, self.demo.label
        actions = read_demo(self.demo.data, task, number, None, episode.scene.robot_model)
        assert actions
        settle = max(one.settle for meaning in self.meanings.values() for one in (episode.task, *meaning.tasks))
        rollout = context.pipeline(self).engine.execute(episode.scene, actions, settle)
        own = (episode.prompt or str(episode.task.goal), episode.task)
        judged = {
            text: judge_caption(rollout, meaning, own, self.others, self.demo.failed)
            for text, meaning in self.meanings.items()
        }
        worst = max(judged, key=lambda text: VERDICTS.index(judged[text][0]))
        place = {"episode_index": self.demo.index, "task": task, "episode": number}
        return place | {"caption": worst, "verdict": judged[worst][0], "reason": judged[worst][1]}


def _make_item(demo: Demonstration, suite: Suite, reader: CaptionReader) -> _CheckCaptions:
    episode = suite.episode(demo.label.task, demo.label.number)
    meanings = {caption: reader.read(caption, episode) for caption in demo.captions}
    others = list_others(episode, next(iter(suite.templates[episode.task.name]), None))
    return _CheckCaptions(episode=episode, demo=demo, meanings=meanings, others=others)
