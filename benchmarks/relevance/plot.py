"""The replay's learning curve."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from benchmarks.relevance.measures import Figures


def plot(nights_by_reader: Mapping[str, Sequence[Figures]], path: Path) -> None:
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    figure = Figure(figsize=(9, 3.6), layout="constrained")
    for axes, name in zip(figure.subplots(1, 2), ("F1", "recall"), strict=True):
        for reader, nights in nights_by_reader.items():
            axes.plot(
                range(1, len(nights) + 1), [night[name] for night in nights], "o-", label=reader
            )
        axes.set(xlabel="night", title=f"{name} of each night's new hits")
        axes.spines[["top", "right"]].set_visible(False)
        axes.grid(axis="y", alpha=0.3)
    figure.legend(
        *figure.axes[0].get_legend_handles_labels(),
        loc="outside lower center",
        ncols=5,
        frameon=False,
    )
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "nightsift"}):
        figure.savefig(path, metadata={"Date": None})
