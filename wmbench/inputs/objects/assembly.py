"""A model from files, which may stand for several objects."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np

from wmbench.core.geometry import Array
from wmbench.core.scene.scene import Body, Model
from wmbench.utils.schema import Name


class Assembly(Model):
    """A model from files. Each of its joints moves a further object, which is placed with it."""

    source: str  # the hash of its files
    links: tuple[tuple[Name, Model], ...] = ()  # by their joints' names

    def place(self, name: str, pose: Array, kind: str, joint: float, joints: Mapping[str, float]) -> dict[str, Body]:
        """Make the object `name`, and `name_JOINT` for each link. Raise `ValueError` if they cannot start so.

        A link starts at its value in `joints`, or at `joint` if it is the only one, or else as near to zero as it can.
        """
        links, base = dict(self.links), Model.model_construct(**{key: getattr(self, key) for key in Model.model_fields})
        if missing := joints.keys() - links.keys():
            raise ValueError(f"'{name}' has no joint '{min(missing)}' (it has {', '.join(links)})")
        if joint and links and (joints or len(links) > 1):
            raise ValueError(f"'{name}' has the joints {', '.join(links)}. Name the one that is meant in `joints`")
        bodies = {name: Body(base, pose, 0.0 if links else joint, kind)}
        for link, model in links.items():
            assert model.joint
            low, high = model.joint.range
            start = joints.get(link, joint or float(np.clip(0, low, high)))
            if not low <= start <= high:
                raise ValueError(f"'{name}_{link}' cannot start at joint {start:g}: its range is {low:g} to {high:g}")
            bodies[f"{name}_{link}"] = Body(model, pose, start)
        return bodies
