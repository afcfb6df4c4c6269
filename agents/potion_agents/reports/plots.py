"""Plots of tournaments and of learning."""

import io
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from potion_agents.reports.tables import Interval, Tables, figure_of, tally_of
from potion_envs.engine.structs import Array

_LONGEST_LABEL = 30
_MOST_ANNOTATED = 16


def draw_all(tables: Tables) -> Iterator[tuple[str, bytes]]:
    """Each of a tournament's pictures by name, as a PNG file."""
    with _plain_text():
        for name, figure in _figures(tables):
            yield name, png(figure)


def png(figure: Figure) -> bytes:
    picture = io.BytesIO()
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # no failure, in a user's name
        figure.savefig(picture, format="png", dpi=120)
    return picture.getvalue()


def curves_with_bands(panels: Mapping[str, Mapping[str, Any]]) -> Figure:
    """Curves by measure and name. Each has `steps`, a `mean` at each, and a `ci` or None."""
    names = [name.encode(errors="replace").decode() for name in next(iter(panels.values()))]
    with _plain_text():
        figure = Figure((7, 1 + 3 * len(panels) + 0.2 * len(names)), layout="constrained")
        column = figure.subplots(len(panels), sharex=True, squeeze=False)
        for axes, (measure, curves) in zip(column.flat, panels.items(), strict=True):
            for curve in curves.values():
                millions = np.array(curve.steps) / 1e6
                (line,) = axes.plot(millions, curve.mean, ".-")
                if curve.ci and None not in curve.ci:
                    band = np.transpose(curve.ci)
                    axes.fill_between(millions, *band, color=line.get_color(), alpha=0.2, lw=0)
            axes.set_ylabel(f"{measure.replace('_', ' ')} on held-out deals")
            axes.grid(alpha=0.3)
        axes.set_xlabel("decisions trained on (millions)")
        figure.suptitle("Means and 95% intervals across seeds")
        figure.legend(axes.lines, names, loc="outside lower center")
    return figure


def forest(groups: Mapping[str, Sequence[tuple[str, float, Interval, bool]]], label: str) -> Figure:
    """A line for each name, value and interval. Those that are marked stand out."""
    heights = [len(lines) + 1 for lines in groups.values()]
    with _plain_text():
        figure = Figure((7, 0.6 + 0.4 * len(groups) + 0.19 * sum(heights)), layout="constrained")
        column = figure.subplots(len(groups), sharex=True, squeeze=False, height_ratios=heights)
        for axes, (title, lines) in zip(column.flat, groups.items(), strict=True):
            names, values, intervals, marks = zip(*lines, strict=True)
            places, colours = range(len(lines)), ["C3" if mark else "C0" for mark in marks]
            axes.axvline(0, color="grey")
            axes.hlines(places, *zip(*intervals, strict=True), colors=colours)
            axes.scatter(values, places, 14, colours)
            axes.set_yticks(places, [_label(name) for name in names], fontsize=9)
            for text, mark in zip(axes.get_yticklabels(), marks, strict=True):
                text.set_fontweight("bold" if mark else "normal")
            axes.set(title=title, ylim=(len(lines), -1))
            axes.tick_params(labelbottom=True)
            axes.grid(alpha=0.3)
        axes.set_xlabel(label)
    return figure


def _plain_text() -> AbstractContextManager[None]:
    """A dollar sign in a user's name is not mathematics."""
    return mpl.rc_context({"text.parse_math": False, "text.usetex": False})


def _figures(tables: Tables) -> Iterator[tuple[str, Figure]]:
    board = tables.leaderboard
    names = [line.agent for line in board]
    shown = [*["rating"] * bool(board[0].rating_ci), tally_of(board[0]), "win_rate"]
    yield "leaderboard", _intervals(names, board, shown)
    if tables.head_to_head:
        ahead = np.full((len(names), len(names)), np.nan)
        for pair in tables.head_to_head:
            ahead[names.index(pair.agent), names.index(pair.opponent)] = pair.ahead
        title = "How often the row finished ahead of the column"
        yield "head_to_head", _grid(title, names, names, ahead, "RdBu")
    if tables.cross_play:
        cells = np.array([(team.win_rate, *team.win_rate_ci) for team in tables.cross_play])
        cells = cells.reshape(len(names), len(names), -1)
        title = "Wins with the row in one seat and the column in the rest"
        yield "cross_play", _grid(title, names, names, cells[..., 0], "Blues", cells[..., 1:])
    if tables.seats:
        rates = np.array([[seat.by_agent[name] for seat in tables.seats] for name in names])
        seats = [f"seat {seat.seat}" for seat in tables.seats]
        yield "seats", _grid("Win rate by seat", names, seats, rates, "Blues")
    elif behind := [pair for pair in tables.differences if pair.agent == names[0]]:
        figure = _intervals([pair.other for pair in behind], behind, shown)
        figure.suptitle(f"The lead of {_label(names[0])}, on the same deals")
        for axes in figure.axes:
            axes.axvline(0, color="grey")
        yield "differences", figure


def _intervals(names: Sequence[str], lines: Sequence[Any], panels: Sequence[str]) -> Figure:
    """A panel for each of these figures of the lines."""
    figure = Figure((2 + 3 * len(panels), 1.6 + 0.35 * len(names)), layout="constrained")
    row = figure.subplots(1, len(panels), sharey=True)
    places = range(len(names))
    for axes, panel in zip(row, panels, strict=True):
        values, intervals = zip(*(figure_of(line, panel) for line in lines), strict=True)
        title = panel.replace("_", " ").capitalize()
        axes.hlines(places, *zip(*intervals, strict=True))
        axes.plot(values, places, "o")
        axes.set(xlabel=f"{title}, with 95% interval", ylim=(len(names) - 0.5, -0.5))
        axes.grid(axis="x", alpha=0.3)
    row[0].set_yticks(places, [_label(name) for name in names])
    row[-1].xaxis.set_major_formatter(PercentFormatter(1))
    return figure


def _grid(
    title: str,
    rows: Sequence[str],
    columns: Sequence[str],
    shares: Array,
    colours: str,
    intervals: Array | None = None,
) -> Figure:
    is_annotated = len(rows) <= _MOST_ANNOTATED
    width = 0.9 if is_annotated and intervals is not None else 0.5
    figure = Figure((4.5 + width * len(columns), 2.5 + 0.4 * len(rows)), layout="constrained")
    axes = figure.subplots()
    image = axes.imshow(shares, colours, vmin=0, vmax=1, alpha=0.7, aspect="auto")
    figure.colorbar(image, format=PercentFormatter(1))
    figure.suptitle(title)
    axes.set_yticks(range(len(rows)), [_label(name) for name in rows])
    axes.set_xticks(
        range(len(columns)), [_label(name) for name in columns], rotation=30, ha="right"
    )
    if is_annotated:
        for row, column in np.argwhere(~np.isnan(shares)):
            text = f"{shares[row, column]:.0%}"
            if intervals is not None:
                text += "\n[{:.0f}, {:.0f}]".format(*100 * intervals[row, column])
            axes.text(column, row, text, ha="center", va="center")
    return figure


def _label(name: str) -> str:
    """The end of a long name, which is what tells paths apart."""
    label = name if len(name) <= _LONGEST_LABEL else f"…{name[1 - _LONGEST_LABEL :]}"
    return label.encode(errors="replace").decode()
