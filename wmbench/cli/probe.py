"""`wmbench probe`."""

from __future__ import annotations

import shlex
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option, Typer

import wmbench
from wmbench.cli import options
from wmbench.cli.output import MOST_LISTED, print_json, print_tables, progress_bar, resumable, say, warn
from wmbench.cli.run_table import kept_sentence, print_withdrawn

app = Typer(help="Test a model that is given actions, or a human's video.", no_args_is_help=True)

CasesFolder = Annotated[Path, Argument(help="The folder that `probe make` or `inputs --transfer` wrote.")]


@app.command()
def make(
    suite: options.SuiteName,
    out: Annotated[Path, Option(help="The new folder: `inputs` for the model, and `answers` apart.")],
    tasks: options.TaskNames = None,
    episodes: Annotated[int, Option(min=1, help="How many of each task. One gives up to 12 cases.")] = 2,
    fps: Annotated[int, Option(help="Actions a second.")] = 10,
    seed: Annotated[int, Option(min=0, help="Draws the changes, the noise and the misses.")] = 0,
    logs: Annotated[Path | None, Option(help="Real joint logs. Default: those of RoboWM-Bench's clone.")] = None,
    assets: options.AssetsFolder = None,
    jobs: options.Jobs = options.JOBS,
) -> None:
    """Write first frames and actions for a model, and apart from them what the simulator does.

    Example: wmbench probe make --suite sim-robot --out cases
    """
    call = options.keywords(locals())
    with resumable(), progress_bar("Simulating") as progress:
        key = wmbench.make_probes(**call, progress=progress)
    warn(*key.notes)
    say(f"Wrote {len(key.cases)} cases. Give your model {out / 'inputs'} alone.")
    say(f"Save each video under the name in the manifest, then run: wmbench probe score {shlex.quote(str(out))} VIDEOS")


@app.command()
def run(
    cases: CasesFolder,
    model: Annotated[str, Argument(help="module:function, of (frame, actions) to frames. Or `simulator`.")],
    out: Annotated[Path, Option(help="The folder for the videos. This model's are kept.")],
    overwrite: Annotated[bool, Option("--overwrite", help="Make again the videos of any earlier call.")] = False,
) -> None:
    """Call a model in Python for each case, and save its videos.

    Example: wmbench probe run cases my_model:predict --out videos
    """
    from wmbench.synthetic.probes.case_folder import CaseFolder

    with resumable(), progress_bar("Generating") as progress:
        count = wmbench.run_probes(cases, model, out, overwrite=overwrite, progress=progress)
    if kept := len(CaseFolder(cases).key.cases) - count:
        say(f"Kept {kept} videos of an earlier call. If the model's weights have changed since, give --overwrite.")
    say(f"Wrote {count} videos. Next: wmbench probe score {shlex.quote(str(cases))} {shlex.quote(str(out))}")


@app.command()
def score(
    cases: CasesFolder,
    videos: Annotated[Path, Argument(help="The model's videos: a folder, or a manifest.")],
    out: options.RunFolder = None,
    model: options.ModelName = None,
    fps: options.FrameRate = None,
    panel: options.PanelNumber = None,
    weights: options.WeightsFile = None,
    hand_models: options.HandModels = None,
    device: options.Device = None,
    table: Annotated[list[Path] | None, Option(help="Also write these .md, .tex, .csv or .json files.")] = None,
    jobs: options.Jobs = options.JOBS,
    no_cache: options.NoCache = False,
    prune: options.Prune = False,
    as_json: options.AsJson = False,
) -> None:
    """Score the videos of the five probes and their optimism, or of human-to-robot transfer.

    Example: wmbench probe score cases videos
    """
    call = options.keywords(locals(), "table")
    from wmbench.analysis import probe_tables
    from wmbench.analysis.ranking.export import check_targets, export

    check_targets(table or (), [videos, *(cases.rglob("*.json") if table else ())])
    with resumable(), progress_bar("Scoring") as progress:
        result = wmbench.score_probes(**call, progress=progress)
    export(table or (), result, probe_tables.tables, probe_tables.records)
    if as_json:
        print_json(result)
    else:
        print_tables(*probe_tables.tables(result))
        say(*probe_tables.worst(result), f"To see each video: wmbench report {shlex.quote(result['run'])}")
    done = wmbench.load_run(result["run"])
    problems = [row.failure.message for row in done.rows if row.failure and row.status in ("rejected", "error")]
    warn(*[*problems, *(f"{name} matches no case." for name in done.info["unmatched"])][:MOST_LISTED])
    if done.info["archived"]:
        warn(f"Kept: {kept_sentence(done.info['archived'])}")
    print_withdrawn(done.folder)
    raise Exit(1 if result["error"] else 0 if result["scored"] else 2)
