"""Print the tables of world_models.md. Policies and the agent are scripted, and the worlds are stand-ins.

python -m results.world_models WORK simulator|always-succeeds|agent
python -m results.world_models DATA generated    # DATA as in WMBENCH_TEST_DATA
"""

import sys
from collections import Counter
from functools import partial
from pathlib import Path

import anyio
from mcp import Client

import wmbench
from tests.wmbench.closed_loop import scripted
from wmbench.analysis.ranking.world_tables import world_tables
from wmbench.closed_loop.world.judge_video import judge_video
from wmbench.core.actions import Actions
from wmbench.inputs.video.decode import read_image
from wmbench.scoring.pipeline.pipeline import Pipeline
from wmbench.synthetic.calibration.matching import match_labels
from wmbench.utils.table_formats import markdown

SIGMAS = (0, 10, 20, 40, 80)  # mm by which each policy's aim is off
EPISODES = {"simulator": "pick_cube:10-14", "always-succeeds": "pick_cube:10", "agent": "pick_cube:10-14"}


def rank(work: Path, world: str) -> None:
    call = {"subset": EPISODES[world], "max_steps": scripted.Picker.STEPS}
    runs = [
        wmbench.run_in_world(
            scripted.Picker(sigma / 1000),
            world,
            "sim-robot",
            model=f"{sigma} mm",
            out=work / f"{world}-{sigma}",
            **call,
        )
        for sigma in SIGMAS
    ]
    print(markdown(world_tables(wmbench.rank_policies([run.folder for run in runs]))))
    rows = [row for run in runs for row in run.rows]
    print("Imagined and executed success:", Counter((row.apparent_success, row.success) for row in rows))
    print("Progress:", Counter((row.notes["imagined_progress"], row.notes["executed_progress"]) for row in rows))


async def agent(work: Path) -> None:
    async with Client(scripted.server(work / "agent", "--subset", EPISODES["agent"])) as client:
        while "It was the last" not in (await scripted.pick_cube(client)).content[0].text:
            pass
    summary = wmbench.load_run(work / "agent").summary
    print(f"{summary['successes']} of {summary['rows']}", summary["failure_modes"])


def generated(data: Path) -> None:
    """Judge labelled videos of a real video model as imagined ones are judged."""
    extractor = Pipeline("mujoco", "idm").extractor
    for one in match_labels(data / "validation/robot", None, "mujoco").suites:
        for slot, label in one.labels.items():
            if label.expected != "unclear":
                first, still = (
                    read_image(one.suite.folder / slot.episode.first_frame),
                    Actions.still(slot.episode.scene.robots),
                )
                shown = judge_video(slot.path, first, slot.episode, extractor, still)
                print(label.task, label.expected, shown.progress, shown.apparent.reason, flush=True)


if __name__ == "__main__":
    folder, what = Path(sys.argv[1]), sys.argv[2]
    {"agent": partial(anyio.run, agent), "generated": generated}.get(what, partial(rank, world=what))(folder)
