"""A capture of any kind: a video, a folder of photos, or a project of COLMAP or nerfstudio."""

from __future__ import annotations

import hashlib
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

from real2sim.capture import colmap, nerfstudio, sfm
from real2sim.capture.prepare_images import pick_sharp_frames, read_photos, write_copies
from real2sim.capture.views import Capture
from wmbench.inputs.video.decode import FRAME_SUFFIXES
from wmbench.render.splats.files import SUFFIXES as SPLAT_SUFFIXES
from wmbench.utils.cache import lookup, store
from wmbench.utils.digests import digest
from wmbench.utils.errors import WmbenchError
from wmbench.utils.files import list_files, sha256

LEAST_PHOTOS = 6
LEAST_SHARE = 0.4  # of the photos must be joined; with fewer, one side of the table is all that is known
HOW_TO_FILM = "Walk round the table and take 20 to 40 photos, each about 15 degrees from the last, or film that."
HEIF = (".heic", ".heif")
NAMES, LOG = "names.json", "log.txt"


def has_cameras(source: Path) -> bool:
    return source.suffix == ".json" or (source / nerfstudio.FILE).exists() or bool(colmap.find_models(source))


def read_project(source: Path) -> Capture:
    if source.suffix == ".json" or (source / nerfstudio.FILE).exists():
        capture = nerfstudio.read_transforms(source if source.is_file() else source / nerfstudio.FILE)
    else:
        pictures = source / "images" if (source / "images").is_dir() else source
        captures = (colmap.read_model(model, pictures) for model in colmap.find_models(source))
        capture = max(captures, key=lambda one: len(one.photos) + len(one.left_out))
    if (absent := capture.left_out) and len(capture.photos) < LEAST_PHOTOS:
        cause = f"has cameras for {len(absent)} photos that are not there, such as {absent[0]}"
        raise WmbenchError(f"{source} {cause}, and only {len(capture.photos)} are left. Put the photos back.")
    _check_count(source, len(capture.photos), "photos with a camera")
    return capture


def hash_capture(source: Path) -> str:
    """Hash all that a fit takes from a capture. Refuse what is no capture, before anything is written."""
    if not source.exists():
        raise WmbenchError(f"There is no file or folder {source}.")
    if source.suffix.lower() in SPLAT_SUFFIXES and source.is_file():
        way_out = "Give the photos that it was made from; `wmbench real2sim render` draws it as it is."
        raise WmbenchError(f"{source} is a splat file, and a scene is fitted to pictures. {way_out}")
    if not has_cameras(source):
        return _digest([sha256(path) for path in (_list_photos(source) if source.is_dir() else [source])])
    photos = read_project(source).photos
    cameras = ((one.camera.matrix.tolist(), one.camera.world_from_camera.tolist(), one.time) for one in photos)
    return _digest([*cameras, *(sha256(photo.path) for photo in photos)])


def read_capture(source: Path, work: Path, side: int, frames: int) -> Capture:
    """Read a capture, and cache cameras that must be found in `work`. `frames` is how many a video gives."""
    if has_cameras(source):
        return read_project(source)
    key = digest(hash_capture(source), side, frames)
    if (names := lookup(work / NAMES, key)) is None:
        names = _find_cameras(source, work, side, frames)
        store(work / NAMES, key, names, [*work.glob(f"{sfm.MODEL}/*"), *(work / sfm.PHOTOS / name for name in names)])
    capture = colmap.read_model(work / sfm.MODEL, work / sfm.PHOTOS) if (work / sfm.MODEL).exists() else None
    photos = sorted(capture.photos, key=lambda photo: photo.path.name) if capture else []
    if capture is None or len(photos) < max(LEAST_PHOTOS, LEAST_SHARE * len(names)):
        found = f"Only {len(photos)}" if photos else "None"
        cause = "They overlap too little, are blurred, show a bare surface, or were all taken from one spot."
        raise WmbenchError(f"{found} of the {len(names)} pictures of {source} could be joined. {cause} {HOW_TO_FILM}")
    named = [replace(photo, name=names.pop(photo.name)) for photo in photos]
    return Capture(named, capture.points, tuple(names.values()))


def _list_photos(folder: Path) -> list[Path]:
    paths = list_files(folder, FRAME_SUFFIXES)
    exported = {path.with_suffix("") for path in paths}  # a HEIC may lie beside its own JPEG
    paths = sorted([*paths, *(one for one in list_files(folder, HEIF) if one.with_suffix("") not in exported)])
    if len(paths) < LEAST_PHOTOS and list_files(folder, (".dng",)):
        raise WmbenchError(f"The photos in {folder} are raw, which cannot be read. Export them as JPEG.")
    _check_count(folder, len(paths), "photos")
    return paths


def _check_count(source: Path, count: int, things: str) -> None:
    if count < LEAST_PHOTOS:
        raise WmbenchError(f"{source} has too few {things}: {count}, of at least {LEAST_PHOTOS}. {HOW_TO_FILM}")


def _digest(things: list[object]) -> str:
    return hashlib.sha256(repr(things).encode()).hexdigest()


def _find_cameras(source: Path, work: Path, side: int, frames: int) -> dict[str, str]:
    colmap.check_pycolmap(f"Finding the cameras of {source}")
    pictures = read_photos(source, _list_photos(source)) if source.is_dir() else pick_sharp_frames(source, frames)
    shutil.rmtree(work, ignore_errors=True)
    names = write_copies(pictures, work / sfm.PHOTOS, side)
    _check_count(source, len(names), "frames")
    with (work / LOG).open("wb") as log:
        command = [sys.executable, "-P", "-m", sfm.__name__, str(work.absolute())]
        if subprocess.run(command, stdout=log, stderr=log, check=False).returncode:
            raise WmbenchError(f"pycolmap failed on {source}. Its messages are in {work / LOG}.")
    (work / "features.db").unlink()
    shutil.rmtree(work / "models", ignore_errors=True)
    return names
