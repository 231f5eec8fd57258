"""`wmbench probe`."""

from __future__ import annotations

import shlex
from pathlib import Path
from typing import Annotated

import typer

import wmbench
from wmbench.cli import options
from wmbench.cli.output import print_json, progress_bar, resumable, say, warn

app = typer.Typer(help="Test a model that is given actions, or a human's video.", no_args_is_help=True)

CasesFolder = Annotated[Path, typer.Argument(help="The folder that `probe make` or `inputs --transfer` wrote.")]


@app.command()
def make(
    suite: options.SuiteName,
    out: Annotated[Path, typer.Option(help="The new folder: `inputs` for the model, and `answers` apart.")],
    task: options.TaskNames = None,
    episodes: Annotated[int, typer.Option(min=1, help="Of each task. One gives up to 12 cases.")] = 2,
    fps: Annotated[int, typer.Option(help="Actions a second.")] = 10,
    seed: Annotated[int, typer.Option(min=0, help="Of the changes, the noise and the misses.")] = 0,
    logs: Annotated[Path | None, typer.Option(help="Real joint logs. Default: those of RoboWM-Bench's clone.")] = None,
    assets: options.AssetsFolder = None,
    jobs: options.Jobs = None,
) -> None:
    """Write first frames and actions for a model, and apart from them what the simulator does."""
    with resumable(), progress_bar("Simulating") as progress:
        key = wmbench.make_probes(
            suite,
            out,
            tasks=task or (),
            episodes=episodes,
            fps=fps,
            seed=seed,
            logs=logs,
            assets=assets,
            jobs=jobs or options.default_jobs(),
            progress=progress,
        )
    for note in key.notes:
        warn(note)
    say(f"Wrote {len(key.cases)} cases. Give your model {out / 'inputs'} alone.")
    say(f"Save each video under the name in the manifest, then run: wmbench probe score {shlex.quote(str(out))} VIDEOS")


@app.command()
def run(
    cases: CasesFolder,
    model: Annotated[str, typer.Argument(help="module:function, of (frame, actions) to frames. Or `simulator`.")],
    out: Annotated[Path, typer.Option(help="The folder for the videos. This model's are kept.")],
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Make again the videos of any earlier call.")] = False,
) -> None:
    """Call a model in Python for each case, and save its videos."""
    from wmbench.synthetic.probes.case_folder import Cases

    with resumable(), progress_bar("Generating") as progress:
        count = wmbench.run_probes(cases, model, out, overwrite=overwrite, progress=progress)
    if kept := len(Cases(cases).key.cases) - count:
        say(f"Kept {kept} videos of an earlier call. If the model's weights have changed since, give --overwrite.")
    say(f"Wrote {count} videos. Next: wmbench probe score {shlex.quote(str(cases))} {shlex.quote(str(out))}")


@app.command()
def score(
    cases: CasesFolder,
    videos: Annotated[Path, typer.Argument(help="The model's videos: a folder, or a manifest.")],
    out: options.RunFolder = None,
    model: options.ModelName = None,
    fps: Annotated[float | None, typer.Option(help="Of frames in a folder or an array, which have no clock.")] = None,
    panel: options.PanelNumber = None,
    weights: options.WeightsFile = None,
    hand_models: options.HandModels = None,
    device: options.Device = None,
    table: Annotated[list[Path] | None, typer.Option(help="Also write a .md, .tex, .csv or .json file.")] = None,
    jobs: options.Jobs = None,
    no_cache: options.NoCache = False,
    prune: options.Prune = False,
    as_json: options.AsJson = False,
) -> None:
    """Score the videos of the five probes and their optimism, or of human-to-robot transfer."""
    from wmbench.analysis import probe_tables
    from wmbench.analysis.ranking.export import check_targets, export
    from wmbench.cli.output import print_tables
    from wmbench.cli.run_table import MOST_LISTED, kept_sentence, print_withdrawn

    check_targets(table or (), [videos, *(cases.rglob("*.json") if table else ())])
    with resumable(), progress_bar("Scoring") as progress:
        result = wmbench.score_probes(
            cases,
            videos,
            out=out,
            model=model,
            fps=fps,
            panel=panel,
            weights=weights,
            hand_models=hand_models,
            cache=not no_cache,
            prune=prune,
            jobs=jobs or options.default_jobs(),
            progress=progress,
        )
    export(table or (), result, probe_tables.tables, probe_tables.records)
    if as_json:
        print_json(result)
    else:
        print_tables(*probe_tables.tables(result))
        for line in probe_tables.worst(result):
            say(line)
        say(f"To see each video: wmbench report {shlex.quote(result['run'])}")
    done = wmbench.load_run(result["run"])
    problems = [row.failure.message for row in done.rows if row.failure and row.status in ("rejected", "error")]
    for line in [*problems, *(f"{name} matches no case." for name in done.info["unmatched"])][:MOST_LISTED]:
        warn(line)
    if done.info["archived"]:
        warn(f"Kept: {kept_sentence(done.info['archived'])}")
    print_withdrawn(done.folder)
    raise typer.Exit(1 if result["error"] else 0 if result["scored"] else 2)
