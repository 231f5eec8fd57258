"""`wmbench real2sim photo`: a suite from one photo."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from wmbench.cli.output import print_tables, progress_bar, say, warn
from wmbench.utils.errors import WmbenchError
from wmbench.utils.table import Table

if TYPE_CHECKING:
    from real2sim.photo.twin import Twin

_SOURCES = {"robot": "the arm", "sheet": "the sheet of paper", "objects": "the objects and their stated sizes"}


def photo(
    image: Annotated[Path, typer.Argument(help="A photo of a table, or a video, of which frame 0 is taken.")],
    out: Annotated[Path, typer.Option(help="The suite's folder. A file that you edited is never replaced.")],
    robot: Annotated[
        str | None, typer.Option(help="A built-in robot's name, or your robot's YAML file. Default: franka.")
    ] = None,
    hints: Annotated[
        Path | None, typer.Option(help="A YAML file of clicks, names, sizes and the goal. Default: proposed objects.")
    ] = None,
    page: Annotated[bool, typer.Option("--page", help="Mark the photo on a page in your browser.")] = False,
    port: Annotated[int, typer.Option(min=0, max=65535, help="The page's port on loopback. 0 takes any.")] = 0,
    browser: Annotated[bool, typer.Option(help="Open the page, besides printing its address.")] = True,
    page_file: Annotated[
        Path | None, typer.Option(help="Write only the page, as a .html file that works offline and saves hints.")
    ] = None,
) -> None:
    """Make a suite from one photo, with its camera, its objects as simple shapes, and a goal.

    Example: wmbench real2sim photo table.jpg --out my-table --page
    """
    from real2sim.photo.command import make_suite
    from real2sim.photo.page.command import serve_page, write_page

    if page_file and page:
        raise WmbenchError("Give --page to serve the page, or --page-file to write it, but not both.")
    if (port or not browser) and not page:
        raise WmbenchError("--port and --no-browser go with --page.")
    if page_file:
        with progress_bar("Writing the page"):
            write_page(image, out, hints, robot, page_file)
        say(f"Wrote {page_file}. Open it in a browser, mark the photo, and save the hints.")
    elif not page:
        with progress_bar("Reading") as progress:
            twin = make_suite(image, out, hints, robot, progress)
        report(twin, image, out)
    elif saved := serve_page(image, out, hints, robot, port, partial(_announce, browser=browser)):
        report(saved, image, out)
    else:
        say("No suite was saved.")


def _announce(address: str, ticket: str, browser: bool) -> None:
    say(f"The page is at {address}", "Finish there, or press Ctrl+C.")
    if browser:
        typer.launch(ticket)


def report(twin: Twin, image: Path, out: Path) -> None:
    """Print how sure a written twin is, and what to do next."""
    from real2sim.photo.command import list_next_steps
    from real2sim.photo.suite import OVERLAY, PROPOSED

    source = _SOURCES.get(twin.camera_source, f"the {twin.camera_source}")
    sure = "" if twin.objects else f" It places the table's middle to {1000 * twin.camera_sigma:.0f} mm."
    say(f"The camera comes from {source}, with a focal length of {twin.camera.fx:.0f} px.{sure}", *twin.notes)
    if twin.objects:
        header = ["Object", "Shape", "On", "Size, mm", "± Size", "± Place", "Mass, g"]
        rows = [
            [name, one.shape, one.on, " x ".join(f"{1000 * side:.0f}" for side in one.size)]
            + [f"{1000 * figure:.0f}" for figure in (one.size_sigma, one.position_sigma, one.body.model.mass)]
            for name, one in twin.objects.items()
        ]
        print_tables(Table("", header, rows, keys=3))
    warn(*twin.warnings)
    say(f"Wrote the suite {out}, for videos of a {twin.actor}. Look at {out / OVERLAY} before you use it.")
    if not twin.objects:
        say("It has the camera but no object. Mark the objects with --page, or in a file for --hints.")
    elif twin.proposed:
        say(f"Its objects and goal are proposals. Use --page, or edit {out / PROPOSED} and give that as --hints.")
    else:
        say(*(f"{sentence}: {command}" for sentence, command in list_next_steps(image, twin, out)))
