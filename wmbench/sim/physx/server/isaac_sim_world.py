"""PhysX on the CPU, and the RTX renderer, as Isaac Sim 5.1 and 6 have them.

This has not been run: it was written from NVIDIA's source and documentation alone.
"""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from wmbench.core.geometry import Array
from wmbench.sim.physx.server.world import Forces, Layout, World, check_order

VERSIONS = ("5.1.", "6.")  # those whose source this was checked against
SUBFRAMES = 8  # renderings of one picture, so that no trace of the one before is left
ATTEMPTS = 8  # at one picture; a renderer that has just started gives empty ones
TIME_TOLERANCE = 1e-3  # s, far less than between two pictures
_THREADS = "--/persistent/physics/numThreads=0"  # as in ovphysx, where even one makes a step ten times slower
# Steps are taken here and never by the timeline, and their results are read from PhysX and not from the stage.
_OFF = ("/app/player/playSimulations", "/physics/updateToUsd", "/physics/updateVelocitiesToUsd")
_SIMULATED = ("physics:rigidBodyEnabled", "physics:jointEnabled", "physics:collisionEnabled")
_LICENCE = (
    "NVIDIA's licence has not been accepted: run `import isaacsim` once in that Python in a terminal, "
    "or set OMNI_KIT_ACCEPT_EULA=YES if you accept it"
)


class IsaacSim:
    def __init__(self) -> None:
        try:
            from isaacsim import SimulationApp
        except SystemExit as stop:  # it asks about its licence on an input that is empty
            raise RuntimeError(_LICENCE if "EOF" in str(stop) else str(stop)) from stop
        # The import, or python.sh, has set this variable. Isaac Sim's own `get_version` needs the app to be running.
        self._version = Path(os.environ["ISAAC_PATH"], "VERSION").read_text("utf-8").partition("-")[0].strip()
        if not self._version.startswith(VERSIONS):
            raise RuntimeError(f"its version is {self._version}, and neither 5.1 nor 6")
        self._app = SimulationApp({"headless": True, "multi_gpu": False, "extra_args": [_THREADS]})
        if self._version.startswith("6."):  # 5.1 has no other engine
            from isaacsim.core.simulation_manager import SimulationManager

            if not SimulationManager.switch_physics_engine("physx"):
                raise RuntimeError("PhysX is not among its physics engines")

    def describe(self) -> dict[str, Any]:
        return {"isaacsim": self._version}

    @contextmanager
    def open(self, layout: Layout) -> Iterator[World]:
        import omni.physics.tensors
        import omni.physx

        physx = omni.physx.get_physx_interface()
        with ExitStack() as stack:
            context = self._load(layout.file, stack)
            # SimulationManager would take two steps before any target is set, and change the broad phase for the CPU.
            stack.callback(physx.reset_simulation)
            physx.force_load_physics_from_usd()
            physx.start_simulation()
            views = omni.physics.tensors.create_simulation_view("numpy", stage_id=context.get_stage_id())
            stack.callback(views.invalidate)  # which also keeps it alive, as the views made from it need
            yield _World(omni.physx.get_physx_simulation_interface(), views, layout)

    def film(self, file: str, camera: str, size: tuple[int, int], times: list[float]) -> Iterator[Array]:
        import omni.replicator.core as replicator
        import omni.timeline

        (width, height), timeline = size, omni.timeline.get_timeline_interface()
        with ExitStack() as stack:
            for prim in self._load(file, stack).get_stage().Traverse():
                for name in filter(prim.HasAttribute, _SIMULATED):  # or PhysX may take over its transform
                    prim.GetAttribute(name).Set(False)
            replicator.orchestrator.set_capture_on_play(False)
            product = replicator.create.render_product(camera, (width, height))
            stack.callback(product.destroy)
            colour = replicator.annotators.get("rgb")
            colour.attach(product)
            stack.callback(colour.detach)
            stack.callback(timeline.stop)
            stack.callback(replicator.orchestrator.wait_until_complete)
            for time in times:
                for _ in range(ATTEMPTS):
                    timeline.set_current_time(time)
                    self._app.update()
                    replicator.orchestrator.step(rt_subframes=SUBFRAMES, delta_time=0.0)
                    picture, late = np.asarray(colour.get_data()), timeline.get_current_time() - time
                    if picture.shape[:2] == (height, width) and abs(late) < TIME_TOLERANCE:
                        break
                else:
                    raise RuntimeError(f"Isaac Sim made no picture through {camera} at {time:g} s")
                yield picture[..., :3].copy()

    def _load(self, file: str, stack: ExitStack) -> Any:
        """Open a file in Isaac Sim's one USD context, which holds it until the stack closes."""
        context = self._app.context
        if not context.open_stage(file):
            raise RuntimeError(f"Isaac Sim cannot open {file}")
        stack.callback(context.close_stage)
        stack.callback(self._app.update)  # a timeline stops only with the next frame
        self._app.update()
        while context.get_stage_loading_status()[2]:
            self._app.update()
        self._app.reset_render_settings()  # these, and PhysX's outputs, are kept for each stage
        for setting in _OFF:
            self._app.set_setting(setting, False)
        return context


class _World:
    def __init__(self, physx: Any, views: Any, layout: Layout) -> None:
        self._physx, self._timestep = physx, layout.timestep
        self._arms, self._only = [views.create_articulation_view(root) for root in layout.arms], np.zeros(1, np.uint32)
        self.joint_names = [list(view.shared_metatype.dof_names) for view in self._arms]
        self._bodies = views.create_rigid_body_view(layout.bodies)
        partners = [layout.partners] * len(layout.sensors)
        self._contacts = views.create_rigid_contact_view(layout.sensors, partners, layout.most_contacts)
        check_order(layout, self._bodies.prim_paths, self._contacts.sensor_paths)

    def joint_state(self, arm: int) -> tuple[Array, Array]:
        return self._arms[arm].get_dof_positions()[0], self._arms[arm].get_dof_velocities()[0]

    def set_targets(self, arm: int, targets: Array) -> None:
        self._arms[arm].set_dof_position_targets(targets[None], self._only)

    def set_efforts(self, arm: int, efforts: Array) -> None:
        self._arms[arm].set_dof_actuation_forces(efforts[None], self._only)

    def step(self) -> None:
        self._physx.simulate(self._timestep, 0.0)  # the time only matters to a stage that is animated
        self._physx.fetch_results()

    def poses(self) -> Array:
        return self._bodies.get_transforms()

    def normal_forces(self) -> Forces:
        sizes, points, normals, _, counts, starts = self._contacts.get_contact_data(self._timestep)
        return Forces(sizes * normals, points, counts, starts)  # a size is negative if its normal is the partner's

    def friction_forces(self) -> Forces:
        return Forces(*self._contacts.get_friction_data(self._timestep))
