"""Models whose parts name files. A file is converted once, and after that read from the cache."""

from __future__ import annotations

import os
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np

from wmbench.core.geometry import cross
from wmbench.core.scene.scene import Model
from wmbench.inputs.objects.assembly import Assembly
from wmbench.inputs.objects.copies import cache_folder, with_look, write_looks
from wmbench.inputs.objects.schema import Converted, ConvertedLink, MeshFile, ModelEntry
from wmbench.inputs.objects.sources import Sources, shared_folder
from wmbench.utils.cache import code_digest, lookup, store
from wmbench.utils.digests import digest, stamp
from wmbench.utils.errors import WmbenchError

LIGHTEST, HEAVIEST = 2.0, 25_000.0  # kg/m^3 of the box around a loose object; air has 1.2, and gold 19,300
GRAVITY, STAYS_PUT = 9.81, 1.2  # m/s^2; a joint's friction is at least so many times what its load can pull
PACKAGES = ("coacd", "fast-simplification", "trimesh", "pillow", "mujoco")
_SCENE = Path(__file__).parents[2] / "core" / "scene"

_converted: dict[str, tuple[dict[Path, str | None], Converted]] = {}  # with the stamps of their files


def load_model(content: Any, folder: Path) -> Model:
    """Parse a rigid model, and read the files that it names from `folder`. Raise `ValueError` if it is wrong."""
    entry = ModelEntry.model_validate(content)
    fields = {name: getattr(entry, name) for name in entry.model_fields_set}
    if not any(isinstance(part, MeshFile) for part in entry.parts):
        return Model(**fields)
    parts, links, sources = list[Any](), list[ConvertedLink](), list[str]()
    for part in entry.parts:
        if isinstance(part, MeshFile):
            found = _load_file(part, folder, entry.loose, len(entry.parts) == 1)
            parts += [own for link in found.links if link.name is None for own in link.parts]
            links, sources = links + [link for link in found.links if link.name], [*sources, found.source]
        else:
            parts.append(part)
    if not links:
        return _check_mass(Assembly.model_validate(fields | {"parts": parts, "source": digest(sources)}))
    if entry.joint or entry.spring or ("fixed" in fields and not entry.fixed) or not parts:
        names = ", ".join(str(link.name) for link in links)
        raise ValueError(f"a file with joints ({names}) needs a base that is fixed. Lock them with `moving: []`")
    if len({link.name for link in links}) < len(links):
        raise ValueError("two of its joints have the same name. Choose one with `moving`")
    moving = [part for link in links for part in link.parts]
    whole = Model.model_validate(fields | {"parts": [*parts, *moving], "fixed": True})
    base = whole.model_copy(update={"parts": tuple(parts)})
    moved = tuple((str(link.name), _build_link(whole, link)) for link in links)
    return Assembly.model_validate(
        dict(base) | {"mass": whole.mass_of(base.primitives()), "source": digest(sources), "links": moved}
    )


def relocate_files(header: dict[str, Any], source: Path, target: Path) -> dict[str, Any]:
    """Rewrite the content of a suite file in the folder `source`, so that one in `target` finds the same meshes."""

    def relocate(part: dict[str, Any]) -> dict[str, Any]:
        if part.get("shape") != "mesh":
            return part
        return part | {"file": Path(os.path.relpath(_locate(part["file"], source), target.resolve())).as_posix()}

    models = {
        name: model | {"parts": list(map(relocate, model["parts"]))} if "parts" in model else model
        for name, model in header.get("models", {}).items()
    }
    return header | {"models": models} if models != header.get("models", {}) else header


def _locate(file: str, folder: Path) -> Path:
    path = folder / os.path.expanduser(file.replace("\\", "/"))  # noqa: PTH111 (Path raises for an unknown user)
    return path.parent.resolve() / path.name


def _load_file(entry: MeshFile, folder: Path, loose: bool, alone: bool) -> Converted:
    try:
        path = _locate(entry.file, folder)
        shared, settings = shared_folder(path, folder), entry.model_dump(exclude={"file"})
        key = digest(path, shared, settings, loose, alone)
        if key not in _converted or any(stamp(file) != mark for file, mark in _converted[key][0].items()):
            files, found = _look_up_or_convert(key, Sources(path, shared), entry, loose, alone)
            _converted[key] = {file: stamp(file) for file in files}, found
    except WmbenchError as error:
        raise ValueError(str(error).removesuffix(".")) from error
    except (OSError, RuntimeError) as error:  # the second is a loop of links
        raise ValueError(f"{entry.file} cannot be read: {error}") from error
    return _converted[key][1]


def _look_up_or_convert(name: str, sources: Sources, *how: Any) -> tuple[list[Path], Converted]:
    key = digest(name, *map(code_digest, (Path(__file__).parent, _SCENE)), *map(version, PACKAGES))
    if (cache := cache_folder()) and (stored := lookup(cache / f"{name}.json", key)):
        found = Converted.model_validate_json(stored["converted"])
        links = [dict(link) | {"parts": [with_look(part, [cache]) for part in link.parts]} for link in found.links]
        return list(map(Path, stored["files"])), Converted.model_validate({"source": found.source, "links": links})
    from wmbench.inputs.objects.convert import convert  # which imports trimesh and scipy

    found = convert(sources, *how)
    if cache:
        with suppress(OSError, ValueError, WmbenchError):  # a cache that cannot be written only costs time
            looks = write_looks((part for link in found.links for part in link.parts), cache)
            value = {"converted": found.model_dump_json(), "files": list(map(str, sources.contents))}
            store(cache.resolve() / f"{name}.json", key, value, [*sources.contents, *map(Path.resolve, looks)])
    return list(sources.contents), found


def _check_mass(model: Assembly) -> Assembly:
    extent = np.ptp(model.bounds(), axis=0)
    if model.loose and not LIGHTEST < (density := model.mass / extent.prod()) < HEAVIEST:
        sides, like = " x ".join(f"{100 * side:.3g}" for side in extent), "air" if density < HEAVIEST else "gold"
        than = "about as light as" if like == "air" else "denser than"
        raise ValueError(
            f"{model.mass:g} kg in {sides} cm is {than} {like}. Check its `mass`, and its `units` or `height`"
        )
    return model


def _build_link(whole: Model, link: ConvertedLink) -> Model:
    """Make the model of what a joint moves. Its friction holds it wherever it is left, so that no goal is free."""
    solids = [solid for part in link.parts for solid in part.primitives()]
    mass, own = whole.mass_of(solids), dict[str, Any]()
    if link.slide:
        own["slide"], pull = link.slide, abs(link.slide.axis[2]) / np.linalg.norm(link.slide.axis)
    elif link.hinge:
        middles = [solid.object_from_primitive[:3, 3] for solid in solids]
        centre, level = (
            np.average(middles, 0, [one.volume() for one in solids]),
            cross(link.hinge.direction, np.eye(3)[2]),
        )
        own["hinge"], pull = link.hinge, link.hinge.reach(centre) * np.linalg.norm(level)
    least = round(float(STAYS_PUT * GRAVITY * mass * pull), 4)
    own = {key: joint.model_copy(update={"friction": max(joint.friction, least)}) for key, joint in own.items()}
    return Model.model_validate(dict(whole) | own | {"parts": link.parts, "mass": mass, "fixed": False})
