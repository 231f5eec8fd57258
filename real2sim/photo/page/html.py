"""The page as one file, with its styles, script, photo and hints inside it."""

from __future__ import annotations

import base64
import hashlib
import io
from importlib.resources import files
from pathlib import Path
from typing import Any, get_args

import jinja2
from PIL import Image

from real2sim.photo import hints as schema
from real2sim.photo.goals import LONGEST_PROMPT, Goal
from real2sim.photo.picture import Photo
from wmbench.core.judge.condition import RESERVED_NAMES
from wmbench.core.robot.model import FRANKA
from wmbench.inputs.robots.load import BUILT_IN

ASSETS = Path(__file__).with_name("assets")
SCRIPTS = ("hints", "photo", "panels", "main")
LONGEST_SIDE = 3200  # px of the picture in the page; marks are in the photo's own pixels all the same
SURE_WITHIN = 0.01  # m of sigma, above which an object's place is shown as doubtful


def render_page(photo: Photo, hints: schema.PhotoHints, *, served: bool, **more: Any) -> str:
    """Render the page. One that is not `served` asks no server, and shows what `more` gives its script."""
    script = "".join((ASSETS / f"{name}.js").read_text(encoding="utf-8") for name in SCRIPTS)
    script = f'"use strict"; (() => {{\n{script}}})();'
    sheets = (files("wmbench.analysis.report") / "page" / "base.css", ASSETS / "page.css")
    styles = "".join(sheet.read_text(encoding="utf-8") for sheet in sheets)
    start = {
        "served": served,
        "size": photo.size,
        "hints": hints_as_data(hints),
        "hintsName": hints_name(photo),
        "shapes": get_args(schema.Shape),
        "robots": list(dict.fromkeys([FRANKA.name, *BUILT_IN, hints.robot or FRANKA.name])),
        "reserved": RESERVED_NAMES,
        "sizeRange": (schema.SHORTEST, schema.LONGEST),
        "mostObjects": schema.MOST_OBJECTS,
        "mostClicks": schema.MOST_CLICKS,
        "sureWithin": SURE_WITHIN,
    }
    policy = (
        f"default-src 'none'; img-src data:; style-src {_digest(styles)}; script-src {_digest(script)}; "
        f"base-uri 'none'{'; connect-src ' + repr('self') if served else ''}"
    )
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(ASSETS), autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True
    )
    environment.policies["json.dumps_kwargs"] = {}  # the objects keep their order
    return environment.get_template("page.html").render(
        title=photo.path.name.encode(errors="replace").decode(),
        served=served,
        policy=policy,
        styles=styles,
        script=script,
        picture=_picture_address(photo),
        templates=get_args(Goal.model_fields["template"].annotation),
        longest_prompt=LONGEST_PROMPT,
        start=start | more,
    )


def hints_as_data(hints: schema.PhotoHints) -> dict[str, Any]:
    return {"format": hints.format} | hints.model_dump(mode="json", exclude_defaults=True, by_alias=True)


def hints_name(photo: Photo) -> str:
    """Name the hints file that the page saves, in letters that no browser changes."""
    return (
        "".join(letter if letter.isascii() and letter.isalnum() else "_" for letter in photo.path.stem) + ".hints.yaml"
    )


def _digest(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"


def _picture_address(photo: Photo) -> str:
    """Encode the upright picture anew, which leaves out its EXIF data, with where it was taken."""
    picture, encoded = Image.fromarray(photo.picture), io.BytesIO()
    picture.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    picture.save(encoded, "JPEG", quality=90, subsampling=0)
    return f"data:image/jpeg;base64,{base64.b64encode(encoded.getvalue()).decode()}"
