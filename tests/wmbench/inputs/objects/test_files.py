import numpy as np
import pytest
import trimesh

from wmbench.core.scene.shapes import Crate
from wmbench.core.scene.voxels import find_hollows
from wmbench.inputs.objects import load as loader
from wmbench.inputs.objects.decompose import decompose
from wmbench.inputs.objects.skins import decode_texture, unpack_look
from wmbench.inputs.suite.generate import write_suite as write_new_suite
from wmbench.inputs.suite.load import load_suite
from wmbench.render.object_looks import sample_texture
from wmbench.utils.digests import digest
from wmbench.utils.errors import WmbenchError

from .files import BLUE, CUBE, RED, entry, load, textured, two_tone, write_mesh, write_suite

LIFT = {"item": {"model": "item", "at": [0.5, 0]}}, [{"lifted": "item", "by": 0.02}], []


def colours(model):
    """Return the colours at the top and at the bottom."""
    (skin,) = unpack_look(model.parts[0].look.content)
    found = 255 * sample_texture(decode_texture(skin.paint.texture), skin.uv) * skin.paint.colour
    return found[[skin.vertices[:, 2].argmax(), skin.vertices[:, 2].argmin()]]


def tray():
    sides = [((0.1, 0.004, 0.03), (0, y, 0.015)) for y in (-0.048, 0.048)]
    sides += [((0.004, 0.09, 0.03), (x, 0, 0.015)) for x in (-0.048, 0.048)] + [((0.09, 0.09, 0.004), (0, 0, 0.002))]
    return trimesh.util.concatenate([trimesh.creation.box(size).apply_translation(at) for size, at in sides])


@pytest.mark.parametrize("suffix", [".obj", ".stl", ".glb", ".gltf"])
def test_every_format_gives_the_same_object(tmp_path, suffix):
    model = load(write_mesh(tmp_path / f"a{suffix}", textured(CUBE).apply_translation((1, 2, 3))))
    assert model.bounds() == pytest.approx(np.array([(-0.02, -0.03, 0), (0.02, 0.03, 0.05)]), abs=1e-5)
    if suffix != ".stl":
        assert colours(model) == pytest.approx(np.array([RED, BLUE]), abs=2)


@pytest.mark.parametrize("suffix", [".obj", ".glb"])
def test_vertex_colours_are_kept(tmp_path, suffix):
    (mesh := CUBE.copy()).visual.vertex_colors = (255, 0, 255, 255)
    assert colours(load(write_mesh(tmp_path / f"a{suffix}", mesh))) == pytest.approx(
        np.tile((255, 0, 255), (2, 1)), abs=2
    )


@pytest.mark.parametrize(
    ("encoding", "newline", "gap", "named"),
    [
        ("utf-8-sig", "\r\n", " ", r"C:\Users\Zoë\My Paint.PNG"),
        ("utf-16", "\r", "\t", "-s 1 1 1 my paint.png"),
        ("cp1252", "  # é\n  ", "  ", r"textures\my paint.png"),
    ],
)
def test_an_obj_is_read_as_exporters_write_it(tmp_path, encoding, newline, gap, named):
    path = write_mesh(tmp_path / "a.obj", textured(CUBE))
    clean, (library,) = load(path), tmp_path.glob("*.mtl")
    next(tmp_path.glob("*.png")).rename(tmp_path / "my paint.png")
    path.write_bytes(path.read_text().replace(" ", gap).replace("\n", newline).encode(encoding))
    library.write_bytes(f"newmtl paint{newline}map_Kd {named}{newline}".encode(encoding))
    assert load(path).parts[0].solids == clean.parts[0].solids
    assert colours(load(path)) == pytest.approx(colours(clean))


def test_units_that_cannot_be_right_are_named(tmp_path):
    path = write_mesh(tmp_path / "a.stl", CUBE.copy().apply_scale(1000))
    with pytest.raises(ValueError, match=r"40 x 60 x 50 m.*`units: mm` it is 6 cm long"):
        load(path)
    assert load(path, units="mm").bounds() == pytest.approx(load(path, height=0.05).bounds())
    for mass, like in ((100, "gold"), (0.0001, "air")):
        with pytest.raises(ValueError, match=like):
            load(path, mass, units="mm")


def test_a_wrong_up_axis_is_named_and_a_slight_tilt_is_settled(tmp_path):
    def turned(mesh, angle, name):
        return write_mesh(
            tmp_path / name, mesh.apply_transform(trimesh.transformations.rotation_matrix(angle, (1, 0, 0)))
        )

    with pytest.raises(ValueError, match="`up: y`"):
        load(path := turned(tray(), -np.pi / 2, "tray.obj"))
    assert load(path, up="y").hollows()[0].open_above
    assert not any(hollow.open_above for hollow in load(path, up="z").hollows())
    with pytest.raises(ValueError, match="falls over"):
        load(turned(trimesh.creation.box((0.04, 0.01, 0.1)), 0.5, "leaning.obj"))
    assert load(turned(CUBE.copy(), 0.1, "tilted.obj")).bounds()[1] == pytest.approx((0.02, 0.03, 0.05), abs=2e-5)


def test_a_slot_or_a_nook_beside_a_large_hollow_is_no_hollow():
    def hollows(*crates):
        return len(find_hollows([solid for crate in crates for solid in crate.primitives()]))

    slot, shelf = (Crate(size=(0.05, 0.05, height), wall=0.005, open="-x") for height in (0.02, 0.04))
    nook, tub = Crate(size=(0.04, 0.04, 0.012), wall=0.003, at=(0.07, 0, 0)), Crate(size=(0.1, 0.1, 0.1), wall=0.003)
    assert (hollows(slot), hollows(shelf), hollows(nook), hollows(nook, tub)) == (0, 1, 1, 1)


@pytest.mark.parametrize(
    ("name", "spoil", "cause"),
    [
        ("a.glb", lambda whole: whole[:-40], "cut short"),
        ("a.glb", lambda _: b"<html>", "no readable GLB"),
        ("a.stl", lambda whole: whole[:200], "STL file"),
        ("a.stl", lambda _: b"", "is empty"),
        ("a.obj", lambda _: b"version https://git-lfs.github.com/spec/v1", "Git LFS"),
        ("a.obj", lambda whole: whole.replace(b"0.0", b"0,0"), "decimal commas"),
        ("a.obj", lambda whole: whole.replace(b"0.02000000", b"nan"), "not finite"),
        ("a.obj", lambda _: b"v 0 0 0\nv .1 0 0\nv 0 .1 0\nf 1 2 9", "no readable OBJ"),
        ("a.ply", lambda whole: whole, "Export it as GLB"),
    ],
)
def test_a_broken_file_is_refused_with_its_line_in_the_suite(tmp_path, name, spoil, cause):
    path = write_mesh(tmp_path / name, CUBE)
    path.write_bytes(spoil(path.read_bytes()))
    with pytest.raises(WmbenchError, match=rf"suite.yaml: models.item: .*{name}.*{cause}.*\(line \d+\)"):
        load_suite(write_suite(tmp_path, {"item": entry(name)}, lift=LIFT))


@pytest.mark.parametrize("way", ["../private.png", "{folder}/private.png", "link.png"])
def test_a_texture_from_outside_is_never_read(tmp_path, way):
    path = write_mesh(tmp_path / "shared/a.obj", textured(CUBE))
    two_tone().save(tmp_path / "private.png")
    (tmp_path / "shared/link.png").symlink_to(tmp_path / "private.png")
    next(path.parent.glob("*.mtl")).write_text(f"newmtl paint\nmap_Kd {way.format(folder=tmp_path)}")
    with pytest.raises(ValueError, match="which is outside"):
        load(path)
    assert unpack_look(load(path, colour=(1, 0, 0)).parts[0].look.content)[0].paint.texture is None


def test_a_changed_mesh_or_texture_changes_the_hashes_whatever_is_cached(tmp_path, monkeypatch):
    def hashes():
        suite = load_suite(folder)
        return suite.sha256, digest(suite.episodes[0].scene)

    monkeypatch.setenv("WMBENCH_CACHE", str(tmp_path / "cache"))
    folder = write_suite(tmp_path / "suite", {"item": entry("meshes\\a.obj")}, lift=LIFT)
    path = write_mesh(folder / "meshes/a.obj", textured(CUBE))
    found, model = [hashes()], load_suite(folder).episodes[0].scene.bodies["item"].model
    with monkeypatch.context() as patch:
        patch.setattr(loader, "_converted", {})
        patch.setattr("wmbench.inputs.objects.convert.convert", None)
        assert (hashes(), load_suite(folder).episodes[0].scene.bodies["item"].model) == (found[0], model)
    new = write_new_suite(load_suite(folder), tmp_path / "else/where", seed=1, episodes=1)
    assert load_suite(new).episodes[0].scene.bodies["item"].model == model
    two_tone((0, 255, 0)).save(next(path.parent.glob("*.png")))
    found.append(hashes())
    path.write_text(path.read_text().replace("0.025", "0.026"))
    assert len({one for both in [*found, hashes()] for one in both}) == 6


def test_a_decomposition_is_the_same_every_time_and_keeps_a_notch_open():
    notched = trimesh.creation.revolve([(0, 0), (0.03, 0), (0.03, 0.02), (0, 0.004)], sections=6)
    first, second = (decompose(notched.triangles, 0.004) for _ in range(2))
    assert digest([hull.corners() for hull in first]) == digest([hull.corners() for hull in second])
    assert min(hull.distance(np.array([0, 0, 0.015]) - hull.object_from_primitive[:3, 3]) for hull in first) > 0
