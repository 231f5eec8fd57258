import hashlib
import re
from pathlib import Path

import numpy as np
import pytest

from wmbench.inputs.suite.generate import write_suite
from wmbench.inputs.suite.load import load_suite
from wmbench.synthetic.experts.execution import solve
from wmbench.synthetic.filming.output_folder import claim_folder, describe_call
from wmbench.utils.digests import digest
from wmbench.utils.errors import WmbenchError

GUIDE = Path(__file__).parents[4] / "docs/add-a-task.md"


@pytest.fixture(scope="module")
def suites():
    return load_suite("sim-robot"), load_suite("sim-human")


@pytest.fixture
def mine(tmp_path):
    """The suite of the guide."""
    for name, text in re.findall(r"```yaml\n# mine/(\S+)\n(.*?)```", GUIDE.read_text(), re.DOTALL):
        (tmp_path / name).write_text(text)
    return tmp_path


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new, 1))


def places(suite):
    return np.array([body.pose()[:3] for episode in suite.episodes for body in episode.scene.bodies.values()])


def test_both_embodiments_have_the_same_scenes_and_every_real_task(suites, robot_suite):
    robot, human = suites
    assert [digest(e.task, e.scene, e.camera) for e in robot.episodes[::7]] == [
        digest(e.task, e.scene, e.camera) for e in human.episodes[::7]
    ]
    real = {*robot_suite.tasks, *load_suite("robowm-human").tasks}
    assert set(human.tasks) == real | {"turn_off_faucet", "assemble_burger"}
    assert len(human.episodes) == 20 * len(human.tasks)
    assert (robot.actor, human.actor, human.extractor) == ("robot", "hand", "retarget")
    assert robot.sha256 != human.sha256
    assert not any("{" in episode.prompt for episode in robot.episodes)
    assert [suite.episode("cook", 0).prompt.split(" lift ")[0] for suite in suites] == [
        "The two robot arms",
        "The two hands",
    ]


def test_a_prompt_tells_its_object_from_one_that_looks_alike(cli, suites, tmp_path):
    assert cli("inputs", "--suite", "sim-robot", "--task", "push", "--out", "in").status == 0
    for episode in suites[0].select(["push"]):
        alike = {body.kind for body in episode.scene.bodies.values()} == {"blue_box", "blue_cube"}
        assert ("the larger blue box" in (tmp_path / f"in/{episode.stem}.txt").read_text()) == alike
    assert sum("larger" in one.prompt or "smaller" in one.prompt for one in suites[1].episodes) == 4


def test_the_fixed_episodes_and_their_first_frames_never_change(suites):
    """The frames are files, while the scenes are drawn at each load. If either changed, they would part."""
    poses = places(suites[0]).ravel()
    assert poses @ np.arange(len(poses)) == pytest.approx(12732165.837763, abs=1e-3)
    contents = (b"".join((suite.folder / e.first_frame).read_bytes() for e in suite.episodes) for suite in suites)
    assert [hashlib.sha256(content).hexdigest()[:16] for content in contents] == [
        "4a06d14cd93234ab",
        "cdc5523f010c065b",
    ]


def test_a_seed_gives_the_same_episodes_however_many_are_drawn_and_another_gives_others(mine, tmp_path):
    suite = load_suite(mine)
    few, more, other = (
        load_suite(write_suite(suite, tmp_path / f"{seed}-{count}", seed, count))
        for seed, count in ((0, 2), (0, 30), (1, 2))
    )
    assert np.array_equal(places(more)[: len(places(suite))], places(suite))
    assert np.array_equal(places(few), places(suite)[: len(places(few))])
    assert not np.allclose(places(few), places(other), atol=0.005)
    for episode in more.episodes:
        item, tray = (episode.scene.bodies[name].pose()[0, 3] for name in ("item", "tray"))
        assert 0.42 <= item <= 0.5
        assert tray - item >= 0.08 + 0.02 + 0.06


def test_a_written_suite_never_replaces_other_files(mine):
    before = (mine / "suite.yaml").read_text()
    with pytest.raises(WmbenchError, match="exists with other content"):
        write_suite(load_suite(mine), mine, 1, 2)
    assert (mine / "suite.yaml").read_text() == before
    for path in list(mine.glob("*.yaml")):
        path.rename(path.with_suffix(".yml"))
    with pytest.raises(WmbenchError, match="is not empty"):
        write_suite(load_suite(mine), mine, 1, 2)
    assert not list(mine.glob("*.yaml"))


def test_an_expert_in_centimetres_has_no_plan(mine):
    edit(mine / "tidy_up.yaml", "  - grasp: item\n", "  - grasp: item\n  - {lift: item, by: 12}\n")
    with pytest.raises(WmbenchError, match="`lift` ends 12 m from the arm"):
        solve(load_suite(mine).episodes[0])


def test_a_shoot_is_not_resumed_with_another_expert(mine):
    with claim_folder(
        mine / "out", mine / "out", describe_call("demos", load_suite(mine), 1, ["tidy_up"]) | {"episodes": 1}
    ):
        edit(mine / "tidy_up.yaml", "{put: item, to: tray}", "put_back: item")
    call = describe_call("demos", load_suite(mine), 1, ["tidy_up"]) | {"episodes": 1}
    with pytest.raises(WmbenchError, match="begun with another expert"), claim_folder(mine / "out", mine / "out", call):
        pass


def test_editing_the_expert_keeps_the_hash_and_editing_the_goal_does_not(mine):
    hashes = [load_suite(mine).sha256]
    for old, new in (("  - grasp: item\n", "  - grasp: item\n  - lift: item\n"), ("hold: 0.5", "hold: 0.6")):
        edit(mine / "tidy_up.yaml", old, new)
        hashes.append(load_suite(mine).sha256)
    assert hashes[0] == hashes[1] != hashes[2]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("  - grasp: item\n", "", "skill 1 of `expert` needs a `grasp` of 'item' before it"),
        ("- grasp: item", "- grab: item", "exactly one of these keys: grasp, lift"),
        ("to: tray", "to: shelf", "'shelf' is not one of its objects"),
        ("- grasp: item", "- left: {grasp: item}", "need a task with two `arms`"),
        ("- grasp: item", "- {push: item, to: 0}", "'item' is loose: give `by`"),
        ("models: [tray]", "models: [try]", "'try' is not a rigid or cloth model"),
        ("x: [0.42, 0.5]", "x: [0.5, 0.42]", "from low to high"),
        ("episodes: 10", "episodes: 10\n  gap: 1", "never 1 m apart"),
        ("models: [tray]", "with: lid, models: [tray]", "must come before it"),
        ("x: [0.42, 0.5]", "x: [42, 50]", "off the table. Its ranges are in metres"),
        ("{item}", "{itme}", "{itme} is none of actor, item, tray"),
        ("to: tray", "to: item", "in skill 2 of `expert`, 'item' cannot be put on itself"),
        ("arms: [left]\n", "", "needs `arms`"),
    ],
)
def test_a_slip_in_the_expert_or_the_ranges_is_named(mine, old, new, message):
    edit(mine / "tidy_up.yaml", old, new)
    with pytest.raises(WmbenchError, match=r"tidy_up\.yaml") as raised:
        load_suite(mine)
    assert message in str(raised.value)


@pytest.mark.parametrize(("like", "message"), [("../nowhere", "neither a built-in"), ("sim-human", "itself like")])
def test_a_suite_can_only_be_like_one_that_holds_scenes(tmp_path, like, message):
    (tmp_path / "suite.yaml").write_text(f"format: 1\nname: twin\nlike: {like}\n")
    with pytest.raises(WmbenchError, match=message):
        load_suite(tmp_path)
