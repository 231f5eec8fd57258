# The whole public API. `__init__.py` reads this list, and imports each name on first use.

from .analysis.best_samples import Choice as Choice
from .analysis.best_samples import select as select
from .analysis.ranking.comparison import compare as compare
from .analysis.ranking.correlation import correlate as correlate
from .analysis.ranking.leaderboard import leaderboard as leaderboard
from .analysis.replay.reexecute import reexecute as reexecute
from .analysis.replay.verify import verify as verify
from .analysis.replay.what_if import what_if as what_if
from .analysis.replay.write import write_replay as write_replay
from .analysis.report.build import write_report as write_report
from .analysis.sweeps.run import sweep as sweep
from .closed_loop.env import TaskEnv as TaskEnv
from .closed_loop.env import make_env as make_env
from .closed_loop.run import run_policy as run_policy
from .core.actions import Actions as Actions
from .generation.evaluate import evaluate as evaluate
from .generation.protocol import RefusedError as RefusedError
from .inputs.suite.load import load_suite as load_suite
from .render.usd.export import export_usd as export_usd
from .scoring.api import execute as execute
from .scoring.api import score as score
from .scoring.plan import dry_run as dry_run
from .scoring.results.run_folder import Run as Run
from .scoring.results.run_folder import load_run as load_run
from .scoring.scorer import Score as Score
from .scoring.scorer import Scorer as Scorer
from .sim.conformance.run import check_engine as check_engine
from .synthetic.audit.run import audit as audit
from .synthetic.baselines.run import baseline as baseline
from .synthetic.calibration.labelled import calibrate_labelled as calibrate_labelled
from .synthetic.captions.check import check_captions as check_captions
from .synthetic.datasets.extraction import Extraction as Extraction
from .synthetic.datasets.extraction import extract as extract
from .synthetic.experts.takes import make_take as make_take
from .synthetic.filming.film import film as film
from .synthetic.filming.film import first_frame as first_frame
from .synthetic.probes.make import make_probes as make_probes
from .synthetic.probes.run_model import run_probes as run_probes
from .synthetic.probes.score import score_probes as score_probes
from .synthetic.stands.suite import with_robot as with_robot
from .utils.errors import ScoringError as ScoringError
from .utils.errors import WmbenchError as WmbenchError

__version__: str
