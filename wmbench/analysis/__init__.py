"""Working with runs: sweeps, rankings, the report, replays and timings."""

from typing import Any

Data = dict[str, Any]  # a result or a part of one, as its JSON holds it
