"""`wmbench real2sim`: making scenes from photos."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from wmbench.cli.output import console, new_table, say, warn

app = typer.Typer(help="Make simulated scenes from photos.", no_args_is_help=True)


@app.callback()
def group() -> None:
    """Make simulated scenes from photos."""


@app.command()
def place(
    photo: Annotated[Path, typer.Argument(help="A photo of objects on a table.")],
    hints: Annotated[Path, typer.Argument(help="A YAML file with each object's model and a rough pixel or box.")],
    suite: Annotated[str, typer.Option(help="The suite with the camera, table and models: a name, or a path.")],
    out: Annotated[Path, typer.Option(help="The folder for poses.yaml and overlay.png.")],
) -> None:
    """Measure where known shapes stand in a photo, in the form that a task file takes."""
    from real2sim.place import command

    placed = command.place(photo, hints, suite, out)
    table = new_table("Object", "Pose", "Residual")
    for name, one in placed.items():
        table.add_row(name, one.entry(), f"{one.residual:.1f} px")
    console().print(table)
    for name in (name for name, one in placed.items() if one.doubtful):
        warn(f"'{name}' fits badly. Check its hint and its model's size, unless it is soft or transparent.")
    say(f"Wrote {out / command.POSES_FILE}. Look at {out / command.OVERLAY_FILE} before you use it.")
