"""`inputs --transfer`: a hand doing each task, and the same scene's first frame with the robot."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from wmbench.inputs.suite.assets import find_assets
from wmbench.inputs.suite.load import load_suite
from wmbench.inputs.video.encode import write_video
from wmbench.render.studio.opengl import device
from wmbench.scoring.batch import Progress
from wmbench.synthetic.experts.execution import NoExpertError, solve
from wmbench.synthetic.experts.takes import FAITHFUL, Take
from wmbench.synthetic.filming.film import HAND, film
from wmbench.synthetic.filming.output_folder import claim_folder, describe_call
from wmbench.synthetic.filming.settings import COMMENT, FilmSettings
from wmbench.synthetic.probes import case_folder, kinds
from wmbench.synthetic.probes.case_folder import ANSWERS, AnswerKey, Case, CaseFolder, write_cases
from wmbench.synthetic.probes.make import first_episodes, make_cases
from wmbench.synthetic.probes.transfer import first_touches
from wmbench.synthetic.work_items import FilmingItem
from wmbench.utils.errors import WmbenchError

FILM = FilmSettings(width=854, fps=12, speed=2.0)
FOLDER = "demonstrations"
TWINS = {"sim-human": "sim-robot"}


@dataclass(frozen=True, eq=False, kw_only=True)
class _DemonstrationItem(FilmingItem):
    def make(self) -> tuple[dict[str, Any], list[Path]]:
        episode, path = self.episode, self.work.parent / FOLDER / f"{self.episode.stem}.mp4"
        if not (solved := solve(episode)).verdict.success:
            raise NoExpertError(f"The expert does not solve {episode.stem}.")
        frames, _ = film(Take(FAITHFUL, episode, solved, solved), HAND, FILM.size(episode.camera), FILM.fps, FILM.speed)
        write_video(path, frames, FILM.fps, comment=COMMENT)
        touches = first_touches(solved.rollout)
        case = Case(episode.task.name, episode.number, episode.number, kinds.TRANSFER, True, None, touches)
        return {"cases": [asdict(case)]}, [path]


def write_transfer_inputs(
    suite: Path | str,
    out: Path | str,
    *,
    tasks: Sequence[str] = (),
    episodes: int = 3,
    jobs: int = 1,
    progress: Progress | None = None,
) -> AnswerKey:
    """Write the inputs of the first `episodes` of each task. The same call goes on where it stopped."""
    source, out = load_suite(TWINS.get(suite, suite) if isinstance(suite, str) else suite), Path(out)
    if source.needs_clone or source.actor != "robot":
        raise WmbenchError(
            f"--transfer needs rendered first frames of a robot, which {source.name} lacks. Use sim-robot."
        )
    pictures, usable = find_assets(source), [one for one in source.episodes if one.expert and not one.task.example]
    chosen, notes = first_episodes(source, usable, tasks, episodes, "an `expert`")
    for episode in chosen:
        pictures.first_frame(episode)
    if not source.splats:
        device()  # without GL, nothing is written
    call = describe_call("inputs --transfer", source, 0, list(dict.fromkeys(one.task.name for one in chosen)))
    with claim_folder(out, out / ANSWERS, call | {"episodes": episodes}):
        items = [_DemonstrationItem(episode=one, work=out / ANSWERS) for one in chosen]
        cases, remarks = make_cases(items, jobs, progress)
        key = AnswerKey(case_folder.FORMAT_VERSION, case_folder.TRANSFER, cases, (*notes, *remarks))
        write_cases(out / ANSWERS, out, key, pictures, lambda one: {"demonstration": f"{FOLDER}/{one.stem}.mp4"})
    return CaseFolder(out).key
