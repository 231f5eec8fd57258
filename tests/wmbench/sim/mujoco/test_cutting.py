from dataclasses import replace

import numpy as np
import pytest

from wmbench.core.geometry import rotation_from_vector, transform
from wmbench.core.judge.cutting import Cut
from wmbench.core.scene.scene import Model
from wmbench.sim.physx.backends import PHYSX
from wmbench.synthetic.experts.execution import perform, solve
from wmbench.synthetic.experts.script import Script

IS_CUT = Cut(cut="sausage")


@pytest.fixture(scope="module")
def episode(varied_episode):
    return varied_episode("cut_sausage")


@pytest.fixture(scope="module")
def shown(episode):
    return solve(episode)


def test_the_sausage_stays_whole_until_the_edge_is_through_it(shown):
    cut, depth = IS_CUT.now(shown.rollout), IS_CUT.depths(shown.rollout)["knife"]
    assert shown.verdict.success and None not in shown.verdict.steps.values()
    assert 0.75 <= depth[: np.argmax(cut)].max() <= 1


@pytest.mark.parametrize("shift", [(0, 0, 0.02), (0, 0.055, 0)], ids=["a nick", "at its end"])
def test_a_stroke_that_is_not_through_its_middle_leaves_it_whole(episode, shown, shift):
    script, turn = shown.plan[0], episode.scene.bodies["sausage"].pose()[:3, :3]
    missed = perform(episode, (script.shifted(turn @ shift, script.names.index("carry")),))
    assert missed.verdict.steps["contact"] is not None
    assert not IS_CUT.now(missed.rollout).any() and not missed.verdict.success


def test_a_cut_a_little_off_its_middle_counts(episode, shown):
    script, turn = shown.plan[0], episode.scene.bodies["sausage"].pose()[:3, :3]
    assert perform(episode, (script.shifted(turn @ (0, 0.02, 0), script.names.index("carry")),)).verdict.success


def test_the_spine_does_not_cut(episode, shown):
    knife = episode.scene.bodies["knife"]
    over = transform((0, 0, 0.036), rotation_from_vector(np.array([np.pi, 0, 0])))
    parts = (knife.model.parts[0], knife.model.parts[1].model_copy(update={"at": (-0.055, 0, 0.006)}))
    turned = replace(knife, model=knife.model.model_copy(update={"parts": parts}), world_from_body=knife.pose() @ over)
    scene = replace(episode.scene, bodies={**episode.scene.bodies, "knife": turned})
    pressed = perform(replace(episode, scene=scene), shown.plan)
    assert pressed.verdict.steps["contact"] is not None and not IS_CUT.now(pressed.rollout).any()


def test_fingers_do_not_crush_it_in_two(episode, shown):
    top = shown.rollout.world_from_body["sausage"][0, :3, 3]
    script = (
        Script(shown.plan[0].moves[:1])
        .then("approach", np.add(top, (0, 0, 0.1)), opening=0.0)
        .then("push", top - (0, 0, 0.03))
    )
    crushed = perform(episode, (script.then("hold", seconds=0.3),)).rollout
    assert crushed.contacts.between({"sausage", "sausage_half"}, {"arm0/left_finger", "arm0/right_finger"}).any()
    assert not IS_CUT.now(crushed).any()


def test_physx_refuses_it(episode):
    assert "only --engine mujoco has cutting" in PHYSX.refusal(episode.scene)


@pytest.mark.parametrize(
    ("more", "cause"),
    [
        ({"cuttable": True}, "one part of `capsules`"),
        ({"blade": "edge"}, "exactly one part named 'edge'"),
        ({"stream": {"at": [0, 0, 0], "fall": 0.1, "shut": [0, 1]}}, "needs a hinge"),
    ],
)
def test_a_model_that_cannot_do_as_it_says_is_refused(more, cause):
    with pytest.raises(ValueError, match=cause):
        Model.model_validate({"mass": 1, "parts": [{"shape": "box", "size": [0.1, 0.1, 0.1]}], **more})
