"""The manual: its references are current, its links lead somewhere, and its commands and examples work."""

import json
import re
import runpy
import shlex
import shutil
from pathlib import Path

import numpy as np
import pytest

import wmbench
from wmbench.cli.help import subcommands
from wmbench.cli.main import build_program
from wmbench.core.judge import placement, rules
from wmbench.inputs.video.clip import Clip
from wmbench.sim.mujoco.engine import MujocoEngine
from wmbench.synthetic import demo

ROOT = Path(__file__).parents[1]
GUIDE = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
PAGES = [*GUIDE, *sorted(ROOT.glob("docs/reference/*.md")), *sorted(ROOT.glob("results/*.md"))]
CODE_BLOCK = re.compile(r"^```(\w*)\n(.*?)^```", re.DOTALL | re.MULTILINE)
RUN = {"tasks", "execute", "leaderboard", "compare", "correlate", "report", "replay", "export"}
DRY_RUN = {"score", "sweep"}
# These come from commands that need GL, PhysX, Blender or a download, or that take too long.
ABSENT = {"--trace", "my-demos", "runs/physx", "still"}


def name_of(page):
    return page.relative_to(ROOT).as_posix()


def blocks(page, language):
    return [code for found, code in CODE_BLOCK.findall(page.read_text(encoding="utf-8")) if found == language]


def prose(page):
    return CODE_BLOCK.sub("", page.read_text(encoding="utf-8"))


def commands(page):
    lines = (line for code in blocks(page, "sh") for line in code.splitlines() if line.startswith("wmbench "))
    return [shlex.split(line.partition(" && ")[0], comments=True)[1:] for line in lines]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_the_references_are_current():
    generator = runpy.run_path(ROOT / "docs/generate_references.py")
    stored = {page.name: page.read_text(encoding="utf-8") for page in generator["FOLDER"].glob("*.md")}
    assert stored == generator["build_pages"](), "Run `make references`."


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md", ROOT / "idm/shipped/MODEL_CARD.md"], ids=name_of)
def test_every_link_and_anchor_exists(page):
    for link in re.findall(r"\]\((?!https?:)([^)]+)\)", prose(page)):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link


def test_the_source_names_only_pages_that_exist():
    sources = (
        path for package in ("wmbench", "idm", "retarget", "real2sim") for path in ROOT.glob(f"{package}/**/*.py")
    )
    text = "".join(path.read_text(encoding="utf-8") for path in sources)
    assert set(re.findall(r"\b(?:docs|results)/[\w/-]+\.md", text)) <= set(map(name_of, PAGES))


def test_every_command_is_parsed():
    program = build_program()
    for words in (words for page in PAGES for words in commands(page)):
        command = program
        while subcommands(command):
            command = subcommands(command)[words.pop(0)]
        command.make_context("wmbench", words)


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    """The files that the guide speaks of. Its runs are of an arm that stands still."""
    folder = tmp_path_factory.mktemp("guide")
    clip = next(Path(demo.__file__).parent.glob("scripted/pick/*.mp4"))
    studied = (f"study/{model}/{suite}" for model in ("mine", "other") for suite in ("sim-robot", "sim-human"))
    for videos in ("videos", *studied):
        (folder / videos / "pick").mkdir(parents=True)
        shutil.copy(clip, folder / videos / "pick/episode_000003.mp4")
    shutil.copy(clip, folder / "clip.mp4")
    (folder / "study.yaml").write_text(blocks(ROOT / "docs/comparing.md", "yaml")[0])
    (folder / "real.csv").write_text("model,score\nmine,0.5\nother,0.2\n")
    (folder / "logs").mkdir()
    start = wmbench.load_suite("sim-robot").episode("pick", 3).scene.robots[0].joints
    (folder / "logs/pick_3.json").write_text(json.dumps([[*start, 0.04, 0.04]] * 3))
    for model in ("mine", "other"):
        out = folder / "runs" / model
        wmbench.execute(folder / "logs", "sim-robot", tasks=["pick"], episode=3, model=model, out=out)
    shutil.copy(next(out.glob("episodes/*/*/actions.npz")), folder / "edited.npz")
    return folder


def runnable(page):
    return [words for words in commands(page) if words[0] in RUN | DRY_RUN and not ABSENT & {*words}]


@pytest.mark.parametrize("page", list(filter(runnable, GUIDE)), ids=name_of)
def test_the_quick_commands_run(cli, workspace, tmp_path, monkeypatch, page):
    shutil.copytree(workspace, tmp_path, dirs_exist_ok=True)
    monkeypatch.setenv("MUJOCO_GL", "disable")
    for words in runnable(page):
        if words[0] in DRY_RUN:  # into a new folder, since runs/mine holds a run of logs
            words = [word.replace("runs/mine", "runs/dry") for word in words if word != "--dry-run"] + ["--dry-run"]
        outcome = cli(*words)
        assert outcome.status == 0, (words, outcome.err)


def test_the_example_extractor_and_condition_work(demo_suite, monkeypatch):
    names = dict(vars(placement))
    for code in blocks(ROOT / "docs/development.md", "python"):
        exec(code, names)
    monkeypatch.setitem(rules.VOCABULARY, "lowered", names["Lowered"])
    goal, episode = rules.parse_rule({"lowered": "item", "by": 0.02}), demo_suite.episode("pick", 0)
    goal.check(episode.scene)
    clip = Clip(np.arange(3) / 10, episode.camera, frames=lambda: iter(()))
    actions = names["StandStill"]().extract(clip, episode.scene.robots, None)
    assert not goal.held(MujocoEngine().execute(episode.scene, actions, 0.1)).any()
