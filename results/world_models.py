"""Print the tables of world_models.md. The policies and the agent are scripted, and the worlds are stand-ins.

python -m results.world_models WORK simulator|always-succeeds|agent
"""

import sys
from collections import Counter
from pathlib import Path

import anyio
from mcp import Client

import wmbench
from tests.wmbench.closed_loop import scripted
from wmbench.analysis.ranking.world_tables import world_tables
from wmbench.utils.table_formats import markdown

SIGMAS = (0, 10, 20, 40, 80)  # mm by which each policy's aim is off
EPISODES = {"simulator": "pick_cube:10-19", "always-succeeds": "pick_cube:10-11", "agent": "pick_cube:10-19"}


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


if __name__ == "__main__":
    folder, what = Path(sys.argv[1]), sys.argv[2]
    anyio.run(agent, folder) if what == "agent" else rank(folder, what)
