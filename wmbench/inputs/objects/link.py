"""A rigid body as a reader finds it in a file, before it is decomposed."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

import numpy as np

from wmbench.core.geometry import Array, apply, transform
from wmbench.core.scene.primitive import Primitive
from wmbench.core.scene.scene import Hinge, Slide
from wmbench.inputs.objects.skins import Patch

MOST_TRIANGLES = 500_000  # of one file


@dataclass(frozen=True, eq=False)
class Link:
    """What moves as one. Each collider comes with the name of the part that it belongs to, if it has one."""

    patches: list[Patch] = field(default_factory=list)
    solids: list[tuple[str | None, Primitive]] = field(default_factory=list)
    meshes: list[tuple[str | None, Array]] = field(default_factory=list)  # triangles (F, 3, 3) that may be concave
    joint: Slide | Hinge | None = None

    def bounds(self) -> Array:
        """Return the lowest and highest corner (2, 3) of its colliders."""
        corners = [solid.bounds() for _, solid in self.solids] + [mesh.reshape(-1, 3) for _, mesh in self.meshes]
        return np.array([np.vstack(corners).min(axis=0), np.vstack(corners).max(axis=0)])

    def moved(self, pose: Array, scale: float = 1.0) -> Link:
        """Scale it about its origin, and then move it."""
        matrix, joint = pose @ np.diag([scale, scale, scale, 1]), self.joint
        if joint:
            change = {"axis": pose[:3, :3] @ joint.axis}
            if isinstance(joint, Hinge):
                change["pivot"] = apply(matrix, joint.pivot)
            else:
                change["range"] = scale * np.array(joint.range)
            joint = joint.model_copy(update={key: tuple((one.round(6) + 0.0).tolist()) for key, one in change.items()})
        return Link(
            [patch.moved(matrix) for patch in self.patches],
            [(name, _scale(solid, scale).moved(pose)) for name, solid in self.solids],
            [(name, apply(matrix, mesh)) for name, mesh in self.meshes],
            joint,
        )


def _scale(solid: Primitive, scale: float) -> Primitive:
    """Scale a reader's solid, which is never a hull."""
    if scale == 1:
        return solid
    pose = transform(scale * solid.object_from_primitive[:3, 3], solid.object_from_primitive[:3, :3])
    return replace(solid, size=tuple(scale * side for side in solid.size), object_from_primitive=pose)
