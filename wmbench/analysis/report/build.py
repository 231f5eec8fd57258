"""`report`: from run folders to a page."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

from wmbench.analysis.ranking.find_runs import Folders, as_paths, load_distinct
from wmbench.analysis.report.episode_clips import LOST
from wmbench.analysis.report.episodes import CLIPS, Listing, Progress, files_of
from wmbench.analysis.report.html import render
from wmbench.analysis.report.leaderboards import boards, named
from wmbench.analysis.report.output_folder import Site
from wmbench.analysis.report.probes import probe_cards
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
    progress: Progress | None = None,
    warn: Callable[[str], None] | None = None,
) -> Path:
    """Write one page about run folders or sweep folders, beside a folder of its files, and return the page's path.

    `out` is a .html file or a folder; by default it is the first of `runs`. `clips` is all, failures or none, and
    `videos` names folders that the videos have moved to. With `archive`, the page and its files are also zipped, under
    the page's name. `jobs` videos are converted at once, and `progress` gets the episodes done and their number.
    `warn` gets a sentence if videos that were asked for could not be included.
    """
    if clips not in CLIPS:
        raise unknown("choice of clips", clips, CLIPS)
    if jobs < 1:
        raise WmbenchError(f"The number of jobs must be at least 1, not {jobs}.")
    for folder in as_paths(videos):
        if not folder.is_dir():
            raise WmbenchError(f"--videos is {folder}, which is not a folder.")
    loaded = load_distinct(runs, of_cases=True)
    site, shown = Site.at(as_paths(runs)[0] if out is None else Path(out), loaded), named(loaded)
    cards, listing = probe_cards(shown), Listing(site, clips, as_paths(videos))
    figures = boards([one for number, one in enumerate(shown) if number not in cards])
    with site.writing():
        archive = archive or is_archive(site.archive)  # or it would stay behind the page
        site.claim(archive)
        for run in loaded if out is None else ():
            note_shown_in(run.folder, site.page.parent)
        episodes = listing.episodes(shown, jobs, progress)
        for one in (one for one in episodes if one["run"] in cards):
            one["remarks"] = cards[one["run"]]["remarks"].get((one["task"], one["episode"], one["sample"]), [])
        listed = [listing.run(one) for one in shown]
        as_of = max(str(run.info.get("created")) for run in loaded).replace("T", " ").replace("+00:00", " UTC")
        write_text(site.page, render(figures, listed, episodes, site.files_url, list(cards.values()), as_of))
        used = files_of(episodes)
        site.prune(used | listing.last_copies(shown))
        if archive:
            with replacing(site.archive) as temporary:
                site.pack(used, temporary)
    lost = sum(episode.get("clip_remark") in LOST for episode in episodes)
    if lost and warn:
        warn(f"Videos left out, being gone, changed or unreadable: {lost}. If they have moved, give --videos.")
    return site.page
