"""Blades, and the halves that they part, in MuJoCo.

A blade passes through a half. What the half meets is a copy of the blade, the bite, which a preloaded spring lets
slide up from the edge. So the edge sinks in when it is pressed down hard enough, and the flat and the spine never do.
"""

from __future__ import annotations

from itertools import product

import mujoco
import numpy as np

from wmbench.core.geometry import Array, transform
from wmbench.core.rollout import SAMPLE_TIME
from wmbench.core.scene.cutting import THROUGH, blade_of, face_of, measure_cut
from wmbench.core.scene.scene import Scene
from wmbench.inputs.robots.model_files import COLLISION_GROUP
from wmbench.sim.mujoco.soft_bodies import POINT_MARK

CUTTING_FORCE = 3.0  # N, as of a sharp knife in a cooked sausage
BITE_STIFFNESS, BITE_DAMPING = 10.0, 10.0  # N/m and N s/m
BITE_MASS, BITE_INERTIA = 0.001, 0.02  # kg that the knife carries; and kg along the slide, which keeps its stop firm
BITE_FRICTION = 0.2  # of wet steel, so that sawing does not drag the food along
KERF, KERF_TIME = 0.008, 0.2  # m by which the blade's wedge parts the halves, and s that this takes
# MuJoCo's bits for what a geom is, and what it collides with.
_PLAIN, _BITE, _HALF, _BLADE = 1, 2, 4, 8


def add_cutting(spec: mujoco.MjSpec, scene: Scene, solref: tuple[float, ...], solimp: tuple[float, ...]) -> None:
    """Join the halves among the scene's bodies, which `spec` has, and give each blade its bite."""
    wholes = {name: body for name, body in scene.bodies.items() if body.joined}
    for name, body in wholes.items():
        bond = spec.add_equality(name=name, type=mujoco.mjtEq.mjEQ_WELD, objtype=mujoco.mjtObj.mjOBJ_SITE)
        bond.name1, bond.name2, bond.solref, bond.solimp = name, body.joined, solref, solimp
        for half in (bond.name1, bond.name2):
            spec.body(half).add_site(name=half, pos=face_of(body).centre, group=COLLISION_GROUP)
            for geom in spec.body(half).geoms:
                geom.contype, geom.conaffinity = _HALF, _PLAIN | _BITE | _HALF
    for name, body in scene.bodies.items():
        if not (wholes and body.model.blade):
            continue
        part = blade_of(body)
        before = sum(len(one.primitives()) for one in body.model.parts[: body.model.parts.index(part)])
        blade = spec.body(name).geoms[before]
        blade.contype, blade.conaffinity = _BLADE, _PLAIN | _BLADE
        bite = spec.body(name).add_body(name=_bite_name(name))
        bite.add_joint(
            name=bite.name,
            type=mujoco.mjtJoint.mjJNT_SLIDE,
            range=[0, part.size[2]],
            stiffness=BITE_STIFFNESS,
            springref=-CUTTING_FORCE / BITE_STIFFNESS,
            damping=BITE_DAMPING,
            armature=BITE_INERTIA,
            solref_limit=solref,
            solimp_limit=solimp,
        )
        geom = bite.add_geom(type=blade.type, size=blade.size, pos=blade.pos, mass=BITE_MASS, group=COLLISION_GROUP)
        geom.contype, geom.conaffinity, geom.priority, geom.friction[0] = _BITE, 0, 1, BITE_FRICTION


class Bonds:
    """The joins of a running simulation, each of which gives way once a blade has been pressed through it."""

    def __init__(self, scene: Scene, data: mujoco.MjData) -> None:
        self._data, self._opened = data, dict[str, float]()  # m, of those that are cut
        self._faces = {name: face_of(body) for name, body in scene.bodies.items() if body.joined}
        self._blades = {name: blade_of(body) for name, body in scene.bodies.items() if body.model.blade}

    def update(self) -> None:
        """Look for new cuts, and widen the recent ones. Call it once for each sample."""
        data, model = self._data, self._data.model
        for (name, face), (knife, blade) in product(self._faces.items(), self._blades.items()):
            sunk = data.joint(_bite_name(knife)).qpos[0] > face.radius
            if sunk and measure_cut(blade, self._pose(knife), face, self._pose(name)) >= THROUGH:
                self._opened.setdefault(name, 0.0)
        for name, gap in self._opened.items():
            face, self._opened[name] = self._faces[name], gap + KERF * SAMPLE_TIME / KERF_TIME
            data.eq_active[model.equality(name).id] = gap < KERF
            model.site(name).pos, model.site(name).sameframe = face.centre + min(gap, KERF) * face.normal, 0

    def _pose(self, name: str) -> Array:
        body = self._data.body(name)
        return transform(body.xpos, np.reshape(body.xmat, (3, 3)))


def _bite_name(knife: str) -> str:
    """Name the body of a knife's bite. Its contacts count as the knife's."""
    return f"{knife}{POINT_MARK}bite"
