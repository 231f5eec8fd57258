"""An installation without any extra."""

import subprocess
import sys

EXTRAS = "pxr torch numba rerun anyio mcp distributed diffusers transformers msgpack websockets pillow_heif pycolmap"
# These modules are imported only after their extra has been asked for.
BEHIND_AN_EXTRA = (
    "analysis.replay.rerun_recording",
    "closed_loop.agents.server",
    "closed_loop.learning.",
    "render.cycles.blender",
    "render.cycles.finishes",
    "render.cycles.stage",
    "render.splats.",
    "render.usd.",
    "sim.usd.",
    "__main__",
)
PROGRAM = f"""
import importlib, pkgutil, sys
sys.modules.update(dict.fromkeys({EXTRAS.split()}))
import wmbench
for module in pkgutil.walk_packages(wmbench.__path__, "wmbench."):
    if not module.name.removeprefix("wmbench.").startswith({BEHIND_AN_EXTRA}):
        print(importlib.import_module(module.name).__name__)
"""


def test_replays_films_and_the_environment_import_without_extras():
    done = subprocess.run([sys.executable, "-c", PROGRAM], capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    assert {"wmbench.analysis.replay.write", "wmbench.closed_loop.env"} <= {*done.stdout.split()}
