"""wmbench executes the motion in a generated video, and reports whether the task really gets done.

The names below are the whole public API. They are imported on first use, which keeps `wmbench --help` quick.
"""

from __future__ import annotations

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from wmbench.analysis.ranking.comparison import compare
    from wmbench.analysis.ranking.correlation import correlate
    from wmbench.analysis.ranking.leaderboard import leaderboard
    from wmbench.analysis.replay.reexecute import reexecute
    from wmbench.analysis.replay.verify import verify
    from wmbench.analysis.replay.what_if import what_if
    from wmbench.analysis.replay.write import write_replay
    from wmbench.analysis.report.build import write_report
    from wmbench.analysis.sweeps.run import sweep
    from wmbench.core.actions import Actions
    from wmbench.inputs.suite.load import load_suite
    from wmbench.render.usd.export import export_usd
    from wmbench.scoring.api import execute, score
    from wmbench.scoring.plan import dry_run
    from wmbench.scoring.results.run_folder import Run, load_run
    from wmbench.sim.conformance.run import check_engine
    from wmbench.synthetic.audit.run import audit
    from wmbench.synthetic.calibration.labelled import calibrate_labelled
    from wmbench.synthetic.experts.takes import make_take
    from wmbench.synthetic.filming.film import film, first_frame
    from wmbench.synthetic.probes.make import make_probes
    from wmbench.synthetic.probes.run_model import run_probes
    from wmbench.synthetic.probes.score import score_probes
    from wmbench.utils.errors import WmbenchError

__version__ = "0.1.0"
__all__ = [
    "Actions",
    "Run",
    "WmbenchError",
    "audit",
    "calibrate_labelled",
    "check_engine",
    "compare",
    "correlate",
    "dry_run",
    "execute",
    "export_usd",
    "film",
    "first_frame",
    "leaderboard",
    "load_run",
    "load_suite",
    "make_probes",
    "make_take",
    "reexecute",
    "run_probes",
    "score",
    "score_probes",
    "sweep",
    "verify",
    "what_if",
    "write_replay",
    "write_report",
]

_HOMES = {
    "Actions": "core.actions",
    "Run": "scoring.results.run_folder",
    "WmbenchError": "utils.errors",
    "audit": "synthetic.audit.run",
    "calibrate_labelled": "synthetic.calibration.labelled",
    "check_engine": "sim.conformance.run",
    "compare": "analysis.ranking.comparison",
    "correlate": "analysis.ranking.correlation",
    "dry_run": "scoring.plan",
    "execute": "scoring.api",
    "export_usd": "render.usd.export",
    "film": "synthetic.filming.film",
    "first_frame": "synthetic.filming.film",
    "leaderboard": "analysis.ranking.leaderboard",
    "load_run": "scoring.results.run_folder",
    "load_suite": "inputs.suite.load",
    "make_probes": "synthetic.probes.make",
    "make_take": "synthetic.experts.takes",
    "reexecute": "analysis.replay.reexecute",
    "run_probes": "synthetic.probes.run_model",
    "score": "scoring.api",
    "score_probes": "synthetic.probes.score",
    "sweep": "analysis.sweeps.run",
    "verify": "analysis.replay.verify",
    "what_if": "analysis.replay.what_if",
    "write_replay": "analysis.replay.write",
    "write_report": "analysis.report.build",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'wmbench' has no attribute '{name}'")
    return getattr(importlib.import_module(f"wmbench.{_HOMES[name]}"), name)
