"""Building the report's page from run folders."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

from wmbench.analysis.ranking.find_runs import Folders, as_paths, load_distinct
from wmbench.analysis.report.episode_clips import LOST
from wmbench.analysis.report.episodes import CLIPS, Listing, files_of
from wmbench.analysis.report.html import render
from wmbench.analysis.report.leaderboards import label_runs, make_boards
from wmbench.analysis.report.output_folder import ReportFolder
from wmbench.analysis.report.probes import probe_cards
from wmbench.analysis.report.worlds import world_cards
from wmbench.scoring.results.stale_outputs import is_archive, note_shown_in
from wmbench.utils.errors import WmbenchError, unknown
from wmbench.utils.files import replacing, write_text


def write_report(
    runs: Folders,
    *,
    out: Path | str | None = None,
    clips: str = "all",
    videos: Folders = (),
    archive: bool = False,
    jobs: int = 1,
    progress: Callable[[int, int], None] | None = None,
    warn: Callable[[str], None] | None = None,
) -> Path:
    """Write one page about runs, beside a folder of its files, and return the page's path.

    Args:
        runs: A run folder, a sweep folder, or a list of them.
        out: A .html file, or a folder for report.html. By default it is the first of `runs`.
        clips: Which videos to include: `all`, `failures` or `none`.
        videos: The folders that the videos have moved to.
        archive: Whether to zip the page and its files too, under the page's name.
        jobs: How many videos are converted at once.
        progress: Called with the episodes done and their total.
        warn: Called with a sentence if videos that were asked for could not be included.
    """
    if clips not in CLIPS:
        raise unknown("choice of clips", clips, CLIPS)
    if jobs < 1:
        raise WmbenchError(f"The number of jobs must be at least 1, not {jobs}.")
    for folder in as_paths(videos):
        if not folder.is_dir():
            raise WmbenchError(f"--videos is {folder}, which is not a folder.")
    loaded = load_distinct(runs, of_cases=True)
    report, shown = ReportFolder.at(as_paths(runs)[0] if out is None else Path(out), loaded), label_runs(loaded)
    cards, listing = probe_cards(shown), Listing(report, clips, as_paths(videos))
    figures = make_boards([one for number, one in enumerate(shown) if number not in cards])
    worlds = world_cards(shown)
    with report.writing():
        archive = archive or is_archive(report.archive)  # or it would stay behind the page
        report.claim(archive)
        for run in loaded if out is None else ():
            note_shown_in(run.folder, report.page.parent)
        episodes = listing.episodes(shown, jobs, progress)
        for one in (one for one in episodes if one["run"] in cards):
            one["remarks"] = cards[one["run"]]["remarks"].get((one["task"], one["episode"], one["sample"]), [])
        listed = [listing.run(one) for one in shown]
        as_of = max(str(run.info.get("created")) for run in loaded).replace("T", " ").replace("+00:00", " UTC")
        page = render(figures, listed, episodes, report.files_url, list(cards.values()), worlds, as_of)
        write_text(report.page, page)
        used = files_of(episodes)
        report.prune(used | listing.last_copies(shown))
        if archive:
            with replacing(report.archive) as temporary:
                report.pack(used, temporary)
    lost = sum(episode.get("clip_remark") in LOST for episode in episodes)
    if lost and warn:
        warn(f"Videos left out, being gone, changed or unreadable: {lost}. If they have moved, give --videos.")
    return report.page
