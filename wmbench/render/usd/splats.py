"""A captured scene's Gaussians, as OpenUSD's `ParticleField3DGaussianSplat`.

The attributes are written by name, so that this also works with the releases before 26.03, which lack the schema.
"""

from __future__ import annotations

import numpy as np
from pxr import Sdf, Usd, UsdGeom, Vt

from wmbench.core.scene.scene import Scene
from wmbench.render.splats import harmonics
from wmbench.render.splats.gaussians import Splats
from wmbench.render.splats.scene_splats import Looks
from wmbench.sim.usd import prim_paths, prims

REACH = 3.0  # standard deviations that its extent holds


def add_splats(stage: Usd.Stage, scene: Scene, looks: Looks) -> None:
    """Add a scene's Gaussians. The plain shapes stay as proxies, for programs that draw no Gaussians."""
    _add_field(stage, f"{prim_paths.WORLD}/room", looks.background)
    plain = [stage.GetPrimAtPath(f"{prim_paths.WORLD}/table_top")]
    for name, splats in looks.bodies.items():
        body = stage.GetPrimAtPath(prim_paths.body(scene, name))
        plain += [child for child in body.GetChildren() if child.GetName().startswith("look")]
        _add_field(stage, f"{body.GetPath()}/splats", splats)
    for prim in plain:
        UsdGeom.Imageable(prim).CreatePurposeAttr(UsdGeom.Tokens.proxy)


def _add_field(stage: Usd.Stage, path: str, splats: Splats) -> None:
    prim, kinds = stage.DefinePrim(path, "ParticleField3DGaussianSplat"), Sdf.ValueTypeNames
    reach = REACH * splats.scales.max(axis=1, keepdims=True)
    extent = np.array([(splats.means - reach).min(axis=0), (splats.means + reach).max(axis=0)])
    real_last = np.roll(splats.quats, -1, axis=1).astype(np.float32)
    values = {
        "positions": (kinds.Point3fArray, prims.vectors(splats.means)),
        "orientations": (kinds.QuatfArray, Vt.QuatfArray.FromNumpy(real_last)),
        "scales": (kinds.Float3Array, prims.vectors(splats.scales)),
        "opacities": (kinds.FloatArray, Vt.FloatArray.FromNumpy(splats.opacities.astype(np.float32))),
        "radiance:sphericalHarmonicsCoefficients": (kinds.Float3Array, prims.vectors(splats.sh)),
        "extent": (kinds.Float3Array, prims.vectors(extent)),
    }
    for name, (kind, value) in values.items():
        prim.CreateAttribute(name, kind, False).Set(value)
    degree = prim.CreateAttribute("radiance:sphericalHarmonicsDegree", kinds.Int, False, Sdf.VariabilityUniform)
    degree.Set(harmonics.COUNTS.index(splats.sh.shape[1]))
