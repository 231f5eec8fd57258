"""PhysX on the CPU, as NVIDIA's ovphysx library has it."""

from __future__ import annotations

import os
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from importlib import metadata
from typing import Any

import numpy as np

from wmbench.core.geometry import Array
from wmbench.sim.physx.server.world import Forces, Layout, World, check_order

_SCHEMAS = ("PhysxSchema", "OmniUsdPhysicsDeformableSchema")


class Ovphysx:
    def __init__(self) -> None:
        os.environ["OMNICLIENT_HUB_MODE"] = "disabled"  # or opening a file starts a program named `hub`
        import ovphysx
        import ovstage

        # Its bindings are kept for compatibility. They have the layout of Isaac Sim's views, and are much quicker
        # than the sessions that succeed them.
        warnings.simplefilter("ignore", DeprecationWarning)
        schemas = metadata.distribution("physx-usd-schemas")
        folders = [schemas.locate_file(f"physx_usd_schemas/{name}/resources") for name in _SCHEMAS]
        ovstage.population.register_usd_schemas([*map(str, folders), str(ovphysx.newton_schema_root())])
        ovphysx.PhysX.set_cpu_mode(True)
        ovphysx.set_global_config(ovphysx.GlobalConfigKey.NUM_THREADS, 0)  # even one makes a step ten times slower
        self._physx = ovphysx.PhysX()

    def describe(self) -> dict[str, Any]:
        return {"ovphysx": metadata.version("ovphysx")}

    @contextmanager
    def open(self, layout: Layout) -> Iterator[World]:
        import ovstage

        physx = self._physx
        with ExitStack() as stack:
            stage = ovstage.Stage("wmbench")
            stack.callback(stage.destroy)
            ovstage.population.open_usd(stage, layout.file, ordinal=1, domains=ovstage.PopulationDomain.ALL)
            stage.advance_write_floor(ordinal=1).wait()
            physx.wait_task(physx.attach_ovstage(stage, read_ordinal=1))
            stack.callback(lambda: physx.wait_task(physx.detach_ovstage()))
            yield _World(physx, layout, stack)

    def film(self, file: str, camera: str, size: tuple[int, int], times: list[float]) -> Iterator[Array]:
        raise NotImplementedError("ovphysx has no renderer")


class _Tensor:
    def __init__(self, physx: Any, stack: ExitStack, paths: list[str], kind: str) -> None:
        from ovphysx.types import TensorType

        self.binding = stack.enter_context(physx.create_tensor_binding(prim_paths=paths, tensor_type=TensorType[kind]))
        self._values = np.zeros(self.binding.shape, np.float32)

    def read(self) -> Array:
        self.binding.read(self._values)
        return self._values

    def write(self, values: Array) -> None:
        self._values[:] = values
        self.binding.write(self._values)


class _World:
    def __init__(self, physx: Any, layout: Layout, stack: ExitStack) -> None:
        self._physx, self._timestep = physx, layout.timestep
        self._positions, self._speeds, self._targets, self._efforts = (
            [_Tensor(physx, stack, [root], f"ARTICULATION_DOF_{kind}") for root in layout.arms]
            for kind in ("POSITION", "VELOCITY", "POSITION_TARGET", "ACTUATION_FORCE")
        )
        self.joint_names = [tensor.binding.dof_names for tensor in self._positions]
        self._poses = _Tensor(physx, stack, layout.bodies, "RIGID_BODY_POSE")
        shape, most = (len(layout.sensors), len(layout.partners)), layout.most_contacts
        binding = physx.create_contact_binding(layout.sensors, layout.partners * shape[0], shape[1], most)
        self._contacts = stack.enter_context(binding)
        check_order(layout, self._poses.binding.prim_paths, self._contacts.sensor_paths)
        self._sizes, self._gaps = np.zeros((2, most, 1), np.float32)
        self._points, self._vectors = np.zeros((2, most, 3), np.float32)
        self._pairs = np.zeros((2, *shape), np.int32)

    def joint_state(self, arm: int) -> tuple[Array, Array]:
        return self._positions[arm].read()[0], self._speeds[arm].read()[0]

    def set_targets(self, arm: int, targets: Array) -> None:
        self._targets[arm].write(targets)

    def set_efforts(self, arm: int, efforts: Array) -> None:
        self._efforts[arm].write(efforts)

    def step(self) -> None:
        self._physx.step_sync(self._timestep)

    def poses(self) -> Array:
        return self._poses.read()

    def normal_forces(self) -> Forces:
        self._contacts.read_normal_contact_data(self._sizes, self._points, self._vectors, self._gaps, *self._pairs)
        return Forces(self._sizes * self._vectors, self._points, *self._pairs)

    def friction_forces(self) -> Forces:
        self._contacts.read_friction_contact_data(self._vectors, self._points, *self._pairs)
        return Forces(self._vectors, self._points, *self._pairs)
