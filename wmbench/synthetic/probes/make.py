"""`probe make`: first frames and commands for a model, and apart from them what the simulator does."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from wmbench.inputs import logs as joint_logs
from wmbench.inputs.suite.assets import default_clone, find_assets
from wmbench.inputs.suite.load import load_suite
from wmbench.inputs.suite.suite import Episode, Suite
from wmbench.scoring.batch import Progress
from wmbench.scoring.discovery.file_names import is_by_product
from wmbench.scoring.results.motion import motion_to_bytes
from wmbench.synthetic.experts.execution import NoExpertError
from wmbench.synthetic.filming.output_folder import call_of, claimed
from wmbench.synthetic.filming.settings import Film
from wmbench.synthetic.filming.work_items import Shot, common, work_through
from wmbench.synthetic.probes import case_folder, kinds
from wmbench.synthetic.probes.case_folder import ANSWERS, INPUTS, Case, Cases, Key
from wmbench.synthetic.probes.motions import Motions
from wmbench.utils.errors import WmbenchError
from wmbench.utils.files import list_files

DONORS = 4
# Each seed numbers its cases apart, within six digits, so that a video's name matches no case of another seed.
SEEDS_APART, EPISODES_APART = 70, 1000
CLONE_LOGS = "GT"
NO_LOGS = "There are no teleoperated cases: they need real joint logs, from `wmbench fetch` or --logs."


@dataclass(frozen=True, eq=False, kw_only=True)
class _Making(Shot):
    own_code = (
        *("synthetic/probes/commands.py", "synthetic/probes/kinds.py", "synthetic/probes/make.py"),
        *("synthetic/probes/motions.py",),
    )
    donors: tuple[Episode, ...]
    log: joint_logs.JointLog | None

    def make(self) -> tuple[dict[str, Any], list[Path]]:
        rng, episode, cases, files = self.rng(), self.episode, [], []
        first = (self.seed % SEEDS_APART * EPISODES_APART + episode.number) * len(kinds.KINDS)
        numbers = first + rng.permutation(len(kinds.KINDS))  # a name tells no kind
        try:
            motions = Motions(episode, self.film.fps, rng).all(self.donors, self.log.actions() if self.log else None)
        except NoExpertError as error:
            return {"cases": [], "note": str(error)}, []
        for kind, motion in motions.items():
            number = int(numbers[kinds.KINDS.index(kind)])
            cases.append(case := Case(episode.task.name, number, episode.number, kind, motion.success, motion.subject))
            files.append(
                case_folder.write_bytes(self.work.parent / INPUTS / f"{case.stem}.npz", motion.commands.to_bytes())
            )
            files.append(
                case_folder.write_bytes(case_folder.truth_file(self.work, case), motion_to_bytes(motion.rollout))
            )
        return {"cases": [asdict(case) | {"touches": ()} for case in cases]}, files


def make_probes(
    suite: Path | str,
    out: Path | str,
    *,
    tasks: Sequence[str] = (),
    episodes: int = 2,
    fps: int = 10,
    seed: int = 0,
    assets: Path | str | None = None,
    logs: Path | str | None = None,
    jobs: int = 1,
    progress: Progress | None = None,
) -> Key:
    """From the first `episodes` of each task. The same call goes on where it stopped."""
    source, out, film = load_suite(suite), Path(out), Film(width=640, fps=fps)
    if source.actor != "robot":
        raise WmbenchError(f"{source.name} shows hands, and probes command an arm. Use a suite such as sim-robot.")
    pictures, usable = find_assets(source, assets), [one for one in source.episodes if _can_be_probed(one)]
    chosen, notes = first_episodes(source, usable, tasks, episodes, "one arm, an `expert`, and no cloth or liquid")
    real = _real_logs(Path(logs) if logs else None, Path(assets) if assets else default_clone())
    for episode in chosen:
        pictures.first_frame(episode)
    call = call_of("probe make", source, seed, list(dict.fromkeys(one.task.name for one in chosen)))
    with claimed(out, out / ANSWERS, call | {"episodes": episodes, "fps": fps, "logs": len(real)}):
        shots, shared = [], common(source, film, seed, out / ANSWERS)
        for episode in chosen:
            rng = _Making(episode=episode, turn=0, donors=(), log=None, **shared).rng()
            others = [one for one in usable if one.task.name != episode.task.name]
            donors = tuple(others[index] for index in rng.permutation(len(others))[:DONORS])
            own = [path for path in real if path.with_suffix("").match(episode.stem)] or real
            log = joint_logs.read_log(own[rng.integers(len(own))]) if own else None
            shots.append(_Making(episode=episode, turn=0, donors=donors, log=log, **shared))
        cases, remarks = collected(work_through(shots, jobs, progress))
        counts = Counter(case.kind for case in cases)
        lacking = [kind for kind in kinds.KINDS if not counts[kind] and kind != kinds.TELEOPERATED]
        notes += [*remarks, *([] if real else [NO_LOGS])]
        notes += [f"These scenes allow no case of these kinds: {', '.join(lacking)}."] if lacking else []
        name = case_folder.write_answers(
            out / ANSWERS, Key(case_folder.FORMAT_VERSION, case_folder.PROBES, cases, tuple(notes)), pictures
        )
        case_folder.write_inputs(
            out / INPUTS, cases, pictures, name, [{"actions": f"{one.stem}.npz", "fps": fps} for one in cases]
        )
    return Cases(out).key


def first_episodes(
    suite: Suite, usable: Sequence[Episode], tasks: Sequence[str], count: int, needs: str
) -> tuple[list[Episode], list[str]]:
    """Of each task asked for, and a sentence on the tasks that have no `usable` ones."""
    asked = dict.fromkeys(one.task.name for one in suite.select(tasks) if tasks or not one.task.example)
    by_task = {name: [one for one in usable if one.task.name == name][: max(count, 1)] for name in asked}
    unfit = ", ".join(name for name, own in by_task.items() if not own)
    if unfit and (tasks or not any(by_task.values())):
        raise WmbenchError(f"No cases can be made of {unfit} in {suite.name}: a task needs {needs}.")
    return [one for own in by_task.values() for one in own], [f"Left out, since a task needs {needs}: {unfit}."] * bool(
        unfit
    )


def collected(made: Sequence[dict[str, Any]]) -> tuple[tuple[Case, ...], list[str]]:
    cases, notes = (
        tuple(Case(**case) for one in made for case in one["cases"]),
        [one["note"] for one in made if "note" in one],
    )
    if not cases:
        raise WmbenchError(f"No case could be made. {notes[0]}")
    return cases, notes


def _can_be_probed(episode: Episode) -> bool:
    scene = episode.scene
    return bool(
        episode.expert and len(scene.robots) == 1 and not (scene.cloths or scene.liquids or episode.task.example)
    )


def _real_logs(given: Path | None, clone: Path) -> list[Path]:
    if given is None and not (clone / CLONE_LOGS).is_dir():
        return []
    paths = [path for path in list_files(given or clone / CLONE_LOGS, joint_logs.SUFFIXES) if not is_by_product(path)]
    if given and not paths:
        raise WmbenchError(f"{given} holds no joint logs. They end in {', '.join(joint_logs.SUFFIXES)}.")
    return paths
