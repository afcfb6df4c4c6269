"""Figures as Markdown tables, ready for the docs."""

from collections.abc import Iterable, Sequence
from statistics import median

Table = dict[str, dict[str, float]]  # by row and column


def print_markdown(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    lines = [headings, ["---", *["---:"] * (len(headings) - 1)], *rows]
    print(*(f"| {' | '.join(line)} |" for line in lines), "", sep="\n", flush=True)


def print_medians(title: str, runs: Sequence[Table]) -> None:
    """Each cell's median over the runs, and its range."""
    columns = list(dict.fromkeys(column for row in runs[0].values() for column in row))
    rows = [
        [row, *(_cell([run[row][each] for run in runs]) if each in own else "" for each in columns)]
        for row, own in runs[0].items()
    ]
    print_markdown([title, *columns], rows)


def _cell(figures: Sequence[float]) -> str:
    low, middle, high = (_rounded(each(figures)) for each in (min, median, max))
    return middle if low == high else f"{middle} ({low} to {high})"


def _rounded(figure: float) -> str:
    """Counts are exact, and measurements have three digits."""
    if isinstance(figure, int):
        return f"{figure:,}"
    return f"{float(f'{figure:.3g}'):,.0f}" if figure >= 99.95 else f"{figure:#.3g}"
