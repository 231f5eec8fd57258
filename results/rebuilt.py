"""Print the tables of placements.md that have a known truth.

python -m results.rebuilt WORK still TASK EPISODE [STEPS]    # a capture with the board, rebuilt from its photos alone
python -m results.rebuilt WORK moving TASK EPISODE           # the objects as the expert moves them
"""

import sys
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path

import numpy as np
from scipy.spatial.transform import Rotation

from real2sim.capture.read import read_project
from real2sim.motion.fit import fit_motion
from real2sim.motion.trajectories import Moving
from real2sim.objects.convex_cover import signed_distance
from real2sim.scene.alignment import Placing
from real2sim.scene.fit import fit
from real2sim.train.loop import EFFORTS, train
from results import captures
from wmbench.core.geometry import apply, invert, transform
from wmbench.core.judge.verdict import judge
from wmbench.core.scene.scene import Body
from wmbench.inputs import plugins
from wmbench.inputs.suite.load import load_suite
from wmbench.inputs.suite.suite import Episode
from wmbench.render.software import SoftwareRenderer
from wmbench.render.splats.raster import draw
from wmbench.scoring.pipeline.fragility import Fragility
from wmbench.synthetic.experts import faults
from wmbench.synthetic.experts.execution import plan_to_actions, solve
from wmbench.synthetic.experts.takes import FAILURES

EACH = 10  # motions that succeed in the original scene, and that fail
SHAKE = Fragility(repeats=1, across=0.006, along=0.006)  # every motion gets an offset of its own
TIMES = 25
SEAM = 0.0001  # m; rounding leaves slits between stacked parts, which are no surface


def surface_gaps(one: Body, other: Body) -> np.ndarray:
    """From points on each one's outside to the other's, leaving out what lies on the table."""
    gaps, rng = [], np.random.default_rng(0)
    for ours, theirs in ((one, other), (other, one)):
        low, high = ours.model.bounds()
        points = rng.uniform(low - 0.001, high + 0.001, (400_000, 3))
        away = signed_distance(ours.model.parts, points)
        points = points[(away > SEAM) & (away < 0.0004) & (points[:, 2] > 0.001)]
        gaps.append(signed_distance(theirs.model.parts, apply(invert(theirs.pose()) @ ours.pose(), points)))
    return np.abs(np.concatenate(gaps))


def centre(body: Body) -> np.ndarray:
    return apply(body.pose(), body.model.bounds().mean(axis=0))


def motions(episode: Episode) -> list:
    """The expert's and its spoiled ones in turn, until there are enough of either outcome."""
    plan, engine, found = solve(episode).plan, plugins.load("engine", "mujoco")(), {True: [], False: []}
    kinds: list[faults.Fault | None] = [kind for fault in FAILURES.values() for kind in (None, fault)]
    for seed, fault in enumerate(islice(cycle(kinds), 400)):
        if script := fault(plan[0], np.random.default_rng(seed)) if fault else plan[0]:
            actions = SHAKE.shifted(plan_to_actions(episode.scene, (script,)), episode, seed, 0)
            found[judge(engine.execute(episode.scene, actions, episode.task.settle), episode.task).success].append(
                actions
            )
        if min(map(len, found.values())) >= EACH:
            break
    return [(actions, success) for success, own in found.items() for actions in own[:EACH]]


def still(work: Path, episode: Episode, steps: int | None = None) -> None:
    if not (work / "photos").exists():
        captures.write_photos(episode, work / "photos")
    placing = Placing(at=(*captures.BOARD_AT, episode.scene.table.height))
    done = fit(work / "photos", work / "scene", placing, steps=steps)
    rebuilt, true = load_suite(work / "scene").episodes[0].scene, episode.scene
    ours = np.array([camera["position"] for camera in done.info["cameras"].values()])
    theirs = np.array([camera.position for camera in captures.cameras_of(episode)])[
        [int(name[:3]) for name in done.info["cameras"]]
    ]
    scale = np.linalg.norm(ours - ours.mean(axis=0)) / np.linalg.norm(theirs - theirs.mean(axis=0))
    print(f"{episode.stem}: {len(ours)} cameras, {done.metrics['psnr']:.1f} dB, scale {scale - 1:+.2%}")
    print(f"Found {', '.join(rebuilt.bodies)}; the table is x {rebuilt.table.x}, y {rebuilt.table.y}")
    bodies, spare = {}, dict(rebuilt.bodies)
    for name, body in true.bodies.items():
        twin = min(spare, key=lambda other: np.linalg.norm(centre(spare[other]) - centre(body)))
        bodies[name] = spare.pop(twin)
        off, gaps = np.linalg.norm(centre(bodies[name]) - centre(body)), surface_gaps(body, bodies[name])
        lengths = " | ".join(f"{1000 * one:.1f}" for one in (off, np.percentile(gaps, 95), gaps.max()))
        grams = f"{1000 * bodies[name].model.mass:.0f} / {1000 * body.model.mass:.0f}"
        print(f"| {body.kind} | {twin} | {lengths} | {grams} |")
    scene, tried = replace(rebuilt, bodies=bodies | spare), motions(episode)
    for name in ("mujoco", "physx"):
        engine = plugins.load("engine", name)()
        verdicts = [
            [judge(engine.execute(one, actions, episode.task.settle), episode.task).success for one in (true, scene)]
            for actions, _ in tried
        ]
        alike, passed = sum(a == b for a, b in verdicts), sum(a for a, _ in verdicts)
        print(f"{name}: {alike} of {len(tried)} alike; {passed} pass in the original")


def moving(work: Path, episode: Episode) -> None:
    rollout = solve(episode).rollout
    busy = rollout.time[np.flatnonzero(np.linalg.norm(np.diff(rollout.centre("item"), axis=0), axis=1) > 2e-4)]
    samples = np.linspace(*np.searchsorted(rollout.time, [busy[0] - 0.1, busy[-1] + 0.1]), 2 * TIMES - 1).astype(int)
    samples = samples.clip(max=len(rollout.time) - 1)
    at = {float(rollout.time[sample]): sample for sample in samples}
    middle = captures.write_motion(
        episode, lambda time: rollout.state(at[time])[2], rollout.time[samples[::2]], work / "frames"
    )
    done = fit_motion(work / "frames", work / "scene")
    scene, effort = Moving.read(work / "scene"), EFFORTS["cpu"]
    table_from_world, away = transform(-middle / 0.66), 0.66
    views = [
        photo.view(effort.size).moved(table_from_world, 1 / away) for photo in read_project(work / "frames").photos
    ]
    static = train(views, effort, "cpu", work / "static.safetensors").moved(transform(middle), away)
    errors = {"4D": [], "static": [], "4D at the first time": []}
    for camera in captures.orbit(middle, 4, np.random.default_rng(99), captures.MOVING_SIZE):
        made, small = captures.studio(episode, camera, False), camera.resized(effort.size, effort.size * 3 // 4)
        masks = SoftwareRenderer(episode.scene, small.width, small.height, without=("table", "floor", "arm"))
        for sample in samples[1::2]:
            joints, openings, poses, _ = rollout.state(sample)
            wanted = captures.shrunk(made.draw(poses, {}), small)
            alone, together = (
                masks.draw_in_depth(small, joints, openings, one)[1] for one in ({"item": poses["item"]}, poses)
            )
            fits = scene.at(rollout.time[sample]), static, scene.at(scene.time[0])
            for found, splats in zip(errors.values(), fits, strict=True):
                found.append(
                    (draw(splats, small).over(127.0) / 255 - wanted / 255)[np.isfinite(alone) & (alone <= together)]
                )
    print(f"{episode.stem}: {done.metrics['psnr']:.1f} dB on whole frames; moving: {done.info['objects']}")
    print({name: f"{-10 * np.log10(np.mean(np.concatenate(found) ** 2)):.1f} dB" for name, found in errors.items()})
    true, centres = rollout.world_from_body["item"][samples], rollout.centre("item")[samples]
    for name, (_, path) in scene.objects.items():
        poses = np.array([path.at(time) for time in rollout.time[samples]])
        off = 1000 * np.linalg.norm(poses[:, :3, 3] - centres, axis=1)
        turn = np.degrees(Rotation.from_matrix((invert(true @ invert(true[0])) @ poses)[:, :3, :3]).magnitude())
        print(f"{name}: {np.median(off):.1f} mm off, at most {off.max():.1f} mm and {turn.max():.0f} degrees")


if __name__ == "__main__":
    folder, kind, task, number, *steps = sys.argv[1:]
    chosen = load_suite("sim-robot").episode(task, int(number))
    {"still": still, "moving": moving}[kind](Path(folder, f"{kind}-{task}-{number}"), chosen, *map(int, steps))
