"""Reading an object's file, and only those other files that its owner can have meant to share with it."""

from __future__ import annotations

import hashlib
from pathlib import Path, PurePosixPath

from wmbench.utils.bounded_read import MEGABYTE, first_bytes
from wmbench.utils.errors import WmbenchError
from wmbench.utils.yaml_file import find_yaml

LARGEST_FILE, LARGEST_OBJECT, MOST_FILES = 100 * MEGABYTE, 500 * MEGABYTE, 2000
TEXTS = (".obj", ".mtl", ".xml", ".gltf")


def shared_folder(path: Path, suite: Path) -> Path:
    """Choose the folder that a file's references must stay in: its suite's, an asset library's, or else its own."""
    suites = [one for one in path.parents if one == suite.resolve() or find_yaml(one, "suite").is_file()]
    libraries = [one for one in path.parents if one.name == "assets"]
    return min([*suites[:1], *libraries[:1], path.parent], key=lambda folder: len(folder.parts))


class Sources:
    """The files that one object is read from. Whatever they hold ends up in runs, which get published."""

    def __init__(self, path: Path, shared: Path) -> None:
        self.path, self._shared = path, shared
        self.contents: dict[Path, bytes] = {}

    def read(self, path: Path) -> bytes:
        if path not in self.contents:
            first_bytes(path, LARGEST_FILE)
            self.contents[path] = path.read_bytes()
            if len(self.contents) > MOST_FILES or sum(map(len, self.contents.values())) > LARGEST_OBJECT:
                limits = f"{MOST_FILES} files or {LARGEST_OBJECT // MEGABYTE} MB"
                raise WmbenchError(f"{self.path} refers to more than the limit of {limits}.")
        return self.contents[path]

    def find(self, reference: str, *folders: Path) -> Path:
        """Find a file that is referred to, in the first of `folders` that has it.

        Exporters write their own machine's paths and letter case, so a file of that name in the folder will do.
        """
        named = PurePosixPath(reference.strip().strip('"').replace("\\", "/").replace("\0", ""))
        exact = [folder / named for folder in folders]
        for path in exact:
            if self._is_shared(path) and path.is_file():
                return path
        for folder in filter(self._is_shared, (*(path.parent for path in exact), *folders)):
            for path in sorted(folder.glob("*")):
                if path.name.lower() == named.name.lower() and self._is_shared(path):
                    return path
        if not any(map(self._is_shared, exact)):
            way_out = f"Copy it into {self.path.parent}, so that no run takes in a file that you did not mean to share"
            raise WmbenchError(f"{self.path} refers to '{named}', which is outside {self._shared}. {way_out}.")
        way_out = "Put it there, or give the part a `colour` if it is a material or texture"
        raise WmbenchError(f"{self.path} refers to '{named}', but there is no {exact[0]}. {way_out}.")

    def digest(self) -> str:
        """Hash all that was read, whatever the files are called and however their lines end."""
        whole = hashlib.sha256()
        for path, content in self.contents.items():
            plain = content.replace(b"\r\n", b"\n") if path.suffix.lower() in TEXTS else content
            whole.update(hashlib.sha256(plain).digest())
        return whole.hexdigest()

    def _is_shared(self, path: Path) -> bool:
        return path.resolve().is_relative_to(self._shared)


def decode(content: bytes) -> str:
    """Decode a text as any exporter or editor may have saved it, with \\n for every line break."""
    try:
        text = content.decode("utf-16" if content[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig")
    except UnicodeDecodeError:
        text = content.decode("cp1252", "replace")
    return text.replace("\r\n", "\n").replace("\r", "\n")
