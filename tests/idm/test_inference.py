import os
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
import torch

from idm import crops, gravity
from idm.architecture import FINGER_TRUNK, KEYPOINT_TRUNK, SIZES
from idm.inference.cpu import CpuTrunk
from idm.inference.gpu import GpuTrunk
from idm.inference.model import Model, load_model
from idm.inference.quantise import add_border, quantise
from idm.keypoints import Keypoints
from idm.networks import Networks
from idm.training.weights import load_weights, weights_of
from idm.weights import SHIPPED, read_weights, write_weights
from wmbench.core.robot.model import FRANKA
from wmbench.inputs.video.clip import read_clip
from wmbench.synthetic.demo.clips import clip_of
from wmbench.utils.errors import WmbenchError

TRUNKS = {"arm": KEYPOINT_TRUNK, "fingers": FINGER_TRUNK}


@pytest.fixture(scope="module")
def weights():
    return read_weights(SHIPPED)


@pytest.fixture(scope="module")
def shown(demo_suite, weights):
    """What each network is shown of a demo clip's first frame."""
    episode = demo_suite.episode("pick", 0)
    clip, robot = read_clip(clip_of("pick", 0).path, episode.camera, None), episode.scene.robots[0]
    camera, tool = clip.camera.seen_from(robot.world_from_base), FRANKA.tool_pose(robot.joints)
    keypoints = Keypoints(weights.definition, FRANKA)
    spans, centre = keypoints.spans, keypoints.hand_centre(FRANKA.link_poses(robot.joints))
    views = {
        "arm": crops.arm_view(camera, 270, spans),
        "hand": crops.hand_view(camera, centre, 96, spans.hand),
        "fingers": crops.finger_view(camera, tool, 80, spans, gravity.down(camera, tool)),
    }
    frame = next(clip.frames())
    pictures = {name: crops.resample(frame, camera, view)[None] for name, view in views.items()}
    return pictures | {"probes": keypoints.finger_probes(tool, views["fingers"])[None]}


@pytest.mark.parametrize("name", ["arm", "hand"])
def test_integers_place_keypoints_where_torch_does(weights, shown, name):
    with torch.inference_mode():
        exact = getattr(load_weights(SHIPPED)[0], name)(torch.from_numpy(shown[name]))
    maps = getattr(Model(weights, "cpu"), name)(shown[name])
    likeliest, cell = exact.log_probability[0, :, :-1].max(-1)
    point = np.flatnonzero(likeliest.exp() > 0.3)
    cell = cell.numpy()[point]
    miss = np.linalg.norm(maps.position[0, point, :, cell] - exact.position[0, point, cell].numpy(), axis=1)
    assert len(point) >= 10
    assert np.all(np.percentile(miss, [50, 100]) < [0.25, 1])
    assert np.abs(maps.log_sigma[0, point, cell] - exact.log_sigma[0, point, cell].numpy()).max() < 0.2
    assert np.abs(maps.openings - exact.opening_logits.softmax(-1).numpy()).max() < 0.05


@pytest.mark.parametrize("size", SIZES)
def test_networks_of_any_size_answer_as_in_torch(size, weights, shown):
    """Random networks, whose normalisations have measured the pictures, so that no trained structure hides a slip."""
    images, probes = np.concatenate([shown["fingers"], shown["hand"][:, :80, :80]]), shown["probes"][[0, 0]] * 1.5 - 10
    with torch.random.fork_rng(), torch.no_grad():
        torch.manual_seed(0)
        networks = Networks(SIZES[size], weights.definition)
        tensors = torch.from_numpy(images), torch.from_numpy(probes)
        networks.eval().fingers.score.weight *= 10
        for module in networks.modules():
            if isinstance(module, torch.nn.BatchNorm2d):
                module.train().momentum = 1
                module.weight[::3] *= -1
        networks.hand(tensors[0]), networks.fingers(*tensors)
        exact, openings = networks.eval().hand(tensors[0]), networks.fingers(*tensors).softmax(-1)
    model = Model(weights_of(networks, []), "cpu")
    maps, offsets = model.hand(images), (exact.position - exact.cells).numpy()
    assert np.array_equal(maps.cells, exact.cells)
    assert np.corrcoef((maps.position.swapaxes(2, 3) - maps.cells).ravel(), offsets.ravel())[0, 1] > 0.95
    assert np.corrcoef(model.fingers(images, probes).ravel(), openings.ravel())[0, 1] > 0.95


@pytest.mark.parametrize("name", TRUNKS)
def test_the_gpus_arithmetic_is_the_cpus_and_leaves_torch_alone(weights, shown, name):
    """torch's floats cannot overflow, so on a CPU without VNNI this also shows that the runtime's sums do not."""
    layers, images = quantise(TRUNKS[name], weights.of(name)), add_border(shown["fingers"])
    state, device = torch.get_rng_state(), "cuda" if torch.cuda.is_available() else "cpu"
    with torch.autocast(device, torch.bfloat16):
        found = GpuTrunk(layers, TRUNKS[name].outputs, device)(images)
        assert torch.is_autocast_enabled(device)
    assert torch.equal(state, torch.get_rng_state())
    for one, other in zip(found, CpuTrunk(layers, TRUNKS[name].outputs)(images), strict=True):
        assert one.max() > 20
        assert np.abs(one.astype(int) - other).mean() < 0.3  # a tie that is rounded the other way spreads
    assert all(2 * 255 * np.abs(layer.weights.astype(int)).max() < 2**15 for layer in layers)


def test_a_compact_file_is_half_the_size_and_scores_and_trains_alike(weights, shown, tmp_path):
    write_weights(path := tmp_path / "compact.safetensors", weights, compact=True)
    write_weights(tmp_path / "whole.safetensors", weights)
    assert path.stat().st_size < 0.52 * (tmp_path / "whole.safetensors").stat().st_size
    compact, whole = (model.hand(shown["hand"]) for model in (load_model(path, "cpu"), Model(weights, "cpu")))
    np.testing.assert_allclose(compact.position, whole.position, atol=1e-4)
    name = "hand.mix_fine.conv1.weight"
    stored = weights.tensors[name]
    np.testing.assert_allclose(load_weights(path)[0].state_dict()[name], stored, atol=np.abs(stored).max() / 120)


@pytest.mark.parametrize("name", ["arm.backbone.bn1.bias", "hand.points.weight", "fingers.score.bias", "surface.links"])
def test_weights_that_lack_a_tensor_are_refused_as_they_load(weights, tmp_path, name):
    tensors = {key: one for key, one in weights.tensors.items() if key != name}
    write_weights(path := tmp_path / "cut.safetensors", replace(weights, tensors=tensors))
    with pytest.raises(WmbenchError, match="is not a weights file"):
        load_model(path, "cpu")


def test_weights_of_a_training_that_diverged_are_refused(weights, tmp_path):
    tensors = weights.tensors | {"hand.mix_fine.bn2.running_var": np.full(96, np.nan, np.float16)}
    write_weights(path := tmp_path / "nan.safetensors", replace(weights, tensors=tensors))
    with pytest.raises(WmbenchError, match="is not a weights file"):
        load_model(path, "cpu")


def test_running_a_network_imports_no_torch_and_writes_no_file(tmp_path):
    code = """
import sys, numpy, idm.extractor, idm.inference.model, idm.weights
idm.inference.model.load_model(idm.weights.SHIPPED, "cpu").hand(numpy.zeros((1, 32, 32, 3), "u1"))
assert "torch" not in sys.modules
"""
    environment = {name: value for name, value in os.environ.items() if not name.startswith(("ORT_", "XDG_"))}
    subprocess.run([sys.executable, "-c", code], env=environment | {"HOME": str(tmp_path)}, check=True)
    assert not list(tmp_path.iterdir())
