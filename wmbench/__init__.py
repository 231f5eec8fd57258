"""wmbench executes the motion in a generated video, and reports whether the task really gets done.

The pipeline is one function, in `scoring/pipeline/score_episode.py`. The public names are listed in `__init__.pyi`.
They are imported on first use, which keeps `wmbench --help` quick.
"""

import lazy_loader

from wmbench.utils import gym_registration as _gym_registration

__version__ = "0.1.0"
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
_gym_registration.register()
