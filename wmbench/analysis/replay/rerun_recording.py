"""An episode as a Rerun recording, for scrubbing in 3D. It only writes a file: no viewer, server or socket."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import cv2
import numpy as np
import rerun as rr
import rerun.blueprint as rrb

from wmbench.analysis.replay import APPLICATION, movie
from wmbench.analysis.replay.caption import GREEN, RED, caption_at, failure_time
from wmbench.analysis.replay.playback import Playback
from wmbench.analysis.replay.source_video import fit_camera
from wmbench.core.geometry import Array
from wmbench.render.geom_meshes import mesh_bodies
from wmbench.render.mesh import Mesh
from wmbench.render.visual_model import Stage
from wmbench.utils.files import replacing

TIMELINE = "video_time"
CELL = 0.003  # m of the arms' detail
JPEG_QUALITY = 80
CAMERA, IMAGE = "world/camera", "world/camera/image"


def write_recording(playback: Playback, path: Path) -> None:
    with replacing(path) as temporary:
        stream = rr.RecordingStream(APPLICATION)
        try:
            stream.save(temporary, default_blueprint=_layout())
            stream.send_recording_name(playback.selected.label)
            stream.log("world", rr.ViewCoordinates.RIGHT_HAND_Z_UP, static=True)
            for part in (_log_rigid_bodies, _log_soft_bodies, _log_camera, _log_tracks, _log_plots, _log_texts):
                part(stream, playback)
            stream.flush()
        except RuntimeError as error:
            raise OSError(str(error)) from error
        finally:
            stream.disconnect()


def _layout() -> rrb.Blueprint:
    plots = rrb.Horizontal(
        *(rrb.TimeSeriesView(origin=f"plots/{name}", name=name) for name in ("opening", "height", "residual"))
    )
    side = rrb.Vertical(
        rrb.Spatial2DView(origin=IMAGE, name="video"),
        rrb.TextDocumentView(origin="verdict"),
        rrb.TextLogView(origin="events"),
        row_shares=[3, 1, 1],
    )
    top = rrb.Horizontal(rrb.Spatial3DView(origin="world", name="simulation"), side)
    return rrb.Blueprint(
        rrb.Vertical(top, plots, row_shares=[4, 1]), rrb.TimePanel(timeline=TIMELINE), collapse_panels=True
    )


def _log_rigid_bodies(stream: rr.RecordingStream, playback: Playback) -> None:
    """Log the table, the arms' links and the objects: each one's meshes once, and its pose at every sample."""
    rollout = playback.rollout
    stage, positions, rotations = Stage(rollout.scene), [], []
    for sample in range(len(rollout.time)):
        stage.pose(*rollout.state(sample))
        positions.append(stage.data.xpos.copy())
        rotations.append(stage.data.xquat[:, [1, 2, 3, 0]])
    particles = {int(body) for name in rollout.scene.liquids for body in stage.point_bodies(name)}
    meshes = mesh_bodies(stage.model, CELL)
    for body in sorted(meshes.keys() - particles):
        first, _, rest = stage.model.body(body).name.partition("/")
        entity = _path("world", "objects" if first == "skin" else first, rest)
        poses = rr.Transform3D.columns(
            translation=[at[body] for at in positions], quaternion=[turn[body] for turn in rotations]
        )
        stream.send_columns(entity, _times(playback.clock), poses)
        for number, mesh in enumerate(meshes[body]):
            stream.log(f"{entity}/{number}", _flat_mesh(mesh), static=True)


def _log_soft_bodies(stream: rr.RecordingStream, playback: Playback) -> None:
    scene, points = playback.rollout.scene, playback.rollout.points
    for sample, time in enumerate(playback.clock):
        stream.set_time(TIMELINE, duration=time)
        for name, cloth in scene.cloths.items():
            sheet = Mesh(points[name][sample].reshape(-1, 3), cloth.triangles()).painted(cloth.model.colour)
            stream.log(_path("world", "objects", name), _flat_mesh(sheet))
        for name, liquid in scene.liquids.items():
            balls = rr.Points3D(points[name][sample], radii=liquid.model.radius, colors=_rgb(liquid.model.colour))
            stream.log(_path("world", "objects", name), balls)


def _log_camera(stream: rr.RecordingStream, playback: Playback) -> None:
    camera, shot = fit_camera(playback.footage.camera, movie.PANEL), playback.footage.shot
    size = camera.width, camera.height
    lens = rr.Pinhole(
        image_from_camera=camera.mapped(1.0, 0.5, size).matrix,  # Rerun has the pixels' corners at integers
        resolution=size,
        camera_xyz=rr.ViewCoordinates.RDF,
        image_plane_distance=0.2,
    )
    stream.log(CAMERA, rr.Transform3D(translation=camera.position, mat3x3=camera.rotation), static=True)
    stream.log(IMAGE, lens, static=True)
    for time, frame in zip(shot.time, shot.frames(), strict=True) if shot else ():
        picture = cv2.cvtColor(cv2.resize(frame, size, interpolation=cv2.INTER_AREA), cv2.COLOR_RGB2BGR)
        content = cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, JPEG_QUALITY])[1].tobytes()
        stream.set_time(TIMELINE, duration=time)
        stream.log(f"{IMAGE}/video", rr.EncodedImage(contents=content, media_type="image/jpeg"))


def _log_tracks(stream: rr.RecordingStream, playback: Playback) -> None:
    """Log the keypoints of the arms or hands, and the objects' tracks. They are stored, and so need no video."""
    evidence = playback.selected.files.evidence
    if evidence is None:
        return
    camera, trace = fit_camera(evidence.camera, movie.PANEL), evidence.trace
    scale = np.divide((camera.width, camera.height), (evidence.camera.width, evidence.camera.height))
    if trace:
        for time, keypoints in zip(trace.time, (trace.keypoints + 0.5) * scale, strict=True):
            bones = keypoints[:, trace.bones].reshape(-1, 2, 2)
            stream.set_time(TIMELINE, duration=time)
            stream.log(f"{IMAGE}/keypoints", rr.Points2D(_finite(keypoints.reshape(-1, 2)), radii=2.5, colors=GREEN))
            stream.log(f"{IMAGE}/bones", rr.LineStrips2D(list(_finite(bones)), radii=0.8, colors=GREEN))
    for name, pixels in evidence.tracks.pixels.items():
        for time, pixel in zip(evidence.tracks.time, (pixels + 0.5) * scale, strict=True):
            stream.set_time(TIMELINE, duration=time)
            stream.log(IMAGE + _path("tracks", name), rr.Points2D(_finite(pixel[None]), radii=4, colors=RED))


def _log_plots(stream: rr.RecordingStream, playback: Playback) -> None:
    """Log the curves, in metres. Heights are above the table."""
    rollout, evidence = playback.rollout, playback.selected.files.evidence
    curves = {("opening", f"arm{arm}"): (playback.clock, values) for arm, values in enumerate(rollout.opening.T)}
    for name in rollout.scene.names:
        curves["height", name] = playback.clock, rollout.centre(name)[:, 2] - rollout.scene.table.height
    if evidence and (trace := evidence.trace):
        curves |= {("residual", f"{trace.subject}{n}"): (trace.time, one) for n, one in enumerate(trace.residual.T)}
    for names, (times, values) in curves.items():
        stream.send_columns(_path("plots", *names), _times(times), rr.Scalars.columns(scalars=values))


def _log_texts(stream: rr.RecordingStream, playback: Playback) -> None:
    verdict, caption = playback.verdict, caption_at(playback, np.inf)
    lines = (f"{caption.title}: {caption.verdict}", caption.failure, playback.footage.note)
    stream.log("verdict", rr.TextDocument("\n".join(filter(None, lines)), media_type="text/plain"), static=True)
    events = [(time, f"Reached '{step}'.", "INFO") for step, time in verdict.steps.items() if time is not None]
    if verdict.failure:
        events.append((failure_time(playback), f"{verdict.failure.mode}: {verdict.failure.message}", "ERROR"))
    for time, text, level in events:
        stream.set_time(TIMELINE, duration=time)
        stream.log("events", rr.TextLog(text, level=level))


def _flat_mesh(mesh: Mesh) -> rr.Mesh3D:
    """Give each face its own vertices, so that edges stay sharp."""
    corners, normals = mesh.triangles.reshape(-1, 3), np.repeat(mesh.face_normals, 3, axis=0)
    uv = None if mesh.texture is None else mesh.uv[mesh.faces].reshape(-1, 2)
    paint = {"albedo_factor": _rgb(mesh.colours[0]), "albedo_texture": mesh.texture, "vertex_texcoords": uv}
    return rr.Mesh3D(vertex_positions=corners, vertex_normals=normals, **paint)


def _rgb(colour: Any) -> Array:
    return np.round(np.multiply(colour, 255)).astype(np.uint8)


def _finite(pixels: Array) -> Array:
    return pixels[np.isfinite(pixels).all(axis=tuple(range(1, pixels.ndim)))]


def _path(*parts: str) -> str:
    """Join an entity's path, escaping users' names."""
    return rr.new_entity_path([part for part in parts if part])


def _times(seconds: Array) -> list[rr.TimeColumn]:
    return [rr.TimeColumn(TIMELINE, duration=seconds)]
