"""A scene as a USD stage: what PhysX runs, and what is exported. Authoring one needs the `usd` extra."""

from __future__ import annotations

from wmbench.utils.errors import NotInstalledError, install_hint, is_installed

SUFFIXES = (".usda", ".usdc", ".usd")


def check_installed(purpose: str = "A USD file") -> None:
    if not is_installed("pxr"):
        raise NotInstalledError(f"{purpose} needs OpenUSD. {install_hint('usd')}")
