"""The scatter plot of a correlation. It needs no display."""

from __future__ import annotations

import textwrap
import warnings
from pathlib import Path
from typing import Any

from wmbench.analysis import Data
from wmbench.analysis.ranking.correlation_tables import coefficient, outside_label
from wmbench.analysis.ranking.export import exporting
from wmbench.utils.table import printable

SUFFIXES = (".png", ".pdf", ".svg")
MARKERS = "osD^vPX<>*p"  # 11 of them and 10 colours tell 110 models apart
LEGEND_ROWS = 20
_STYLE: Any = {
    "text.parse_math": False,  # names with $ stay text
    "text.usetex": False,
    "axes.formatter.use_mathtext": False,
    "pdf.fonttype": 42,  # journals refuse the default, Type 3
    "svg.hashsalt": "wmbench",
}


def draw(result: Data, target: Path) -> None:
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    with rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # it is drawn as a box
        figure = Figure(figsize=(4.8, 4.4))
        _fill(figure.add_subplot(), result)
        with exporting(target) as temporary:
            figure.savefig(temporary, dpi=200, bbox_inches="tight")


def _fill(axes: Any, result: Data) -> None:
    scale, by_task = 100 if result["shares"] else 1, bool(result["tasks"])
    models, handles = list(dict.fromkeys(point["model"] for point in result["points"])), []
    for index, model in enumerate(models):
        own = [point for point in result["points"] if point["model"] == model]
        x, y = [scale * point["outside"] for point in own], [100 * point["wmbench"] for point in own]
        marker = MARKERS[index % len(MARKERS)]
        handles.append(axes.scatter(x, y, s=45, color=f"C{index % 10}", marker=marker, alpha=0.75, zorder=2))
    if result["shares"]:
        axes.plot([0, 100], [0, 100], color="0.7", linestyle="--", linewidth=1, zorder=1)
    axes.set(ylim=(-5, 105), xlabel=_wrap(outside_label(result), 55))
    axes.set_ylabel(_wrap(f"{result['metric']} on {result['suite']} %", 55))
    figures = result["pooled"] if by_task else result["models"]
    names = {"Pearson": "pearson", "Spearman": "spearman", "MMRV": "mmrv"}
    line = ", ".join(f"{name} {coefficient(figures[key])}" for name, key in names.items())
    what = "points, one for each model and task" if by_task else "models"
    what += ", on uneven samples" * result["uneven_samples"]
    axes.set_title(f"{figures['points']} {what}\n{line}", fontsize=10)
    axes.grid(alpha=0.25)
    columns = -(-len(models) // LEGEND_ROWS)
    legend = axes.legend(
        handles, ["model"] * len(models), loc="upper left", bbox_to_anchor=(1, 1), ncols=columns, frameon=False
    )
    for text, model in zip(legend.get_texts(), models, strict=True):
        text.set_text(_wrap(model, 30))  # a label that starts with `_` would have been dropped


def _wrap(text: str, width: int) -> str:
    return textwrap.fill(printable(text), width)
