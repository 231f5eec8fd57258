"""The two programs that run PhysX: where their Python is, and what to say when they are not installed."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable
from dataclasses import dataclass

from wmbench.core.scene.scene import Scene
from wmbench.inputs import plugins
from wmbench.sim import usd
from wmbench.sim.physx.client import find_python
from wmbench.utils.errors import NotInstalledError, install_hint, is_installed

_SERVER = "wmbench.sim.physx.server"


@dataclass(frozen=True)
class Backend:
    engine: str  # as in --engine
    title: str
    simulator: str  # its class
    modules: tuple[str, ...]  # that it needs
    variable: str  # names the Python that has them, if this one does not
    advice: str
    no_cloth: str  # why not
    one_process: bool = False  # whether a run should start it only once

    def python(self) -> str:
        """Find the Python that runs it, or raise `WmbenchError` with the way to install it. Nothing is started."""
        named = os.environ.get(self.variable)
        if not named and not all(map(is_installed, self.modules)):
            raise NotInstalledError(f"--engine {self.engine} needs {self.title}. {self.advice}")
        usd.check_installed(f"--engine {self.engine}")
        return find_python(self.variable, self.advice) if named else sys.executable

    def installed(self) -> bool:
        try:
            return bool(self.python())
        except NotInstalledError:
            return False

    def refusal(self, scene: Scene) -> str | None:
        """Say why it cannot execute the scene, if it cannot."""
        if any(body.joined for body in scene.bodies.values()):
            return f"--engine {self.engine} cannot execute what is `cuttable`: only --engine mujoco has cutting."
        return f"--engine {self.engine} cannot execute cloth: {self.no_cloth}." if scene.cloths else None


PHYSX = Backend(
    engine="physx",
    title="NVIDIA's ovphysx",
    simulator=f"{_SERVER}.ovphysx_world:Ovphysx",
    modules=("ovphysx", "physx_usd_schemas", "newton_usd_schemas"),
    variable="WMBENCH_PHYSX_PYTHON",
    advice=install_hint("physx"),
    no_cloth="PhysX simulates cloth only on a GPU, and this engine runs on the CPU",
)
ISAAC_SIM = Backend(
    engine="isaacsim",
    title="Isaac Sim 5.1 or 6, and an RTX GPU",
    simulator=f"{_SERVER}.isaac_sim_world:IsaacSim",
    modules=("isaacsim",),
    variable="WMBENCH_ISAACSIM_PYTHON",
    advice="Install 5.1 or 6 as https://docs.isaacsim.omniverse.nvidia.com says, set WMBENCH_ISAACSIM_PYTHON to "
    "its python.sh or its environment's python, and here run: pip install 'wmbench[usd]'",
    no_cloth="PhysX reports no contacts of cloth, so a grasp of it could not be judged",
    one_process=True,
)


def backend_of(engine: str) -> Backend | None:
    """Find an engine's backend without importing it; None for MuJoCo and any third party's engine."""
    own = plugins.find("engine", engine).module == f"{__package__}.engine"
    return next((backend for backend in (PHYSX, ISAAC_SIM) if own and backend.engine == engine), None)


def most_workers(engines: Iterable[str], wanted: int) -> int:
    return 1 if wanted > 1 and any(one and one.one_process for one in map(backend_of, set(engines))) else wanted
