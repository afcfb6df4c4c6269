"""A run's folder as a web page: its tables, plots and faults, and a few games to replay."""

import base64
from collections import Counter
from collections.abc import Iterator, Sequence
from html import escape
from pathlib import Path
from string import Template

import numpy as np

from potion_agents.arena.storage.saving import RECORDS_FOLDER, LineUp, record_file
from potion_agents.reports.console import progress_bar
from potion_agents.reports.standings import Report, Sheet
from potion_cli.table.page import page_file
from potion_cli.table.replay import Replay, replay_of, replay_page
from potion_envs.drawing.display import counted
from potion_envs.game import Game
from potion_envs.records import load_record
from potion_envs.util.files import write_atomically

INDEX_FILE, REPLAYS_FOLDER = "index.html", "replays"


def save_index(
    folder: Path, report: Report, game: Game, seed: int, line_ups: Sequence[LineUp]
) -> None:
    """Add the page to a folder that holds the run's plots and records, if it has any."""
    leaderboard, *others = report.sheets
    body = [_element("h1", leaderboard.title), _table(leaderboard)]
    if report.set_aside:
        body += [
            "<h2>Set aside</h2>",
            *(_element("p", f"{name}: {cause}") for name, cause in report.set_aside.items()),
        ]
    for earlier in folder.glob(f"{REPLAYS_FOLDER}/game-*-seat-?.html"):  # from before a resume
        earlier.unlink()
    if report.faults:
        body += ["<h2>Faults</h2>", *_causes(folder, game, seed, line_ups)]
    for sheet in others:
        body += [_element("h2", sheet.title), _table(sheet)]
    if plots := sorted(folder.glob("*.png"), key=lambda file: (file.stem != "leaderboard", file)):
        body += ["<h2>Plots</h2>", *map(_image, plots)]
    _write(folder, leaderboard.title, body)  # at once, as the replays take a while
    if (folder / RECORDS_FOLDER).is_dir():
        _write(folder, leaderboard.title, [*body, *_replays(folder, game, line_ups)])


def _causes(folder: Path, game: Game, seed: int, line_ups: Sequence[LineUp]) -> Iterator[str]:
    """Each kind of fault that each entrant made, with a link to the move in a replay."""
    counts, links, earlier = Counter[tuple[str, str]](), {}, 0
    for names, played in line_ups:
        for cause in played.causes:
            counts[key := (names[cause.place], cause.kind)] += cause.count
            if key not in links:
                record = played.record(game, names, seed, cause.game, cause.moves)
                replay, number = replay_of(record, cause.seat), earlier + cause.game
                frame = replay.before[cause.move - 1][0] - 1  # the table that the bot saw
                page = f"{_save_replay(folder, replay, number, cause.seat)}#{frame}"
                links[key] = f'<a href="{page}">in game {number:,}</a> it {escape(cause.text)}'
        earlier += played.chairs[..., 0].size
    for (name, kind), count in sorted(counts.items(), key=lambda each: (each[0][0], -each[1])):
        moves = f"{escape(name)} had {counted(count, 'move')} replaced"
        yield f"<p>{moves}: {links[name, kind]}</p>"


def _save_replay(folder: Path, replay: Replay, number: int, seat: int) -> str:
    page = f"{REPLAYS_FOLDER}/game-{number:06}-seat-{seat}.html"
    (folder / REPLAYS_FOLDER).mkdir(exist_ok=True)
    write_atomically(folder / page, replay_page(replay, back=f"../{INDEX_FILE}"))
    return page


def _write(folder: Path, title: str, body: list[str]) -> None:
    page = Template(page_file("index.html")).substitute(title=escape(title), body="\n".join(body))
    write_atomically(folder / INDEX_FILE, page.encode(errors="backslashreplace"))


def _element(tag: str, text: str) -> str:
    return f"<{tag}>{escape(text)}</{tag}>"


def _table(sheet: Sheet) -> str:
    rows = [[_element("th", heading) for heading in sheet.headings]]
    rows += [[_element("td", cell) for cell in row] for row in sheet.rows]
    note = _element("p", sheet.note) * bool(sheet.note)
    return "<table>" + "\n".join(f"<tr>{''.join(row)}</tr>" for row in rows) + "</table>" + note


def _image(file: Path) -> str:
    """An inline image, so that the page can be shared as one file."""
    data = base64.b64encode(file.read_bytes()).decode()
    return f'<img alt="{escape(file.stem)}, as a plot" src="data:image/png;base64,{data}">'


def _replays(folder: Path, game: Game, line_ups: Sequence[LineUp]) -> Iterator[str]:
    """Write each replay, as its entrant saw it, and give the table of links to them."""
    chosen = _highlights(game, line_ups)
    yield "<h2>Replays</h2><table>"
    with progress_bar("replays") as bar:
        for done, (name, games) in enumerate(chosen.items()):
            bar(done, len(chosen))
            links = []
            for (number, seat), label in games.items():
                record = load_record(record_file(folder / RECORDS_FOLDER, number))
                page = _save_replay(folder, replay_of(record, seat), number, seat)
                links.append(f'<td><a href="{page}">{label}: game {number:,}</a></td>')
            yield f"<tr>{_element('td', name)}{''.join(links)}</tr>"
    yield "</table>"


def _highlights(game: Game, line_ups: Sequence[LineUp]) -> dict[str, dict[tuple[int, int], str]]:
    """Each entrant's best, middle and worst margin, as a game's number and a seat."""
    names = np.concatenate(
        [np.array(own, object)[played.chairs].ravel() for own, played in line_ups]
    )
    margins = np.concatenate([game.margins(played.scores).ravel() for _, played in line_ups])
    chosen = {}
    for name in dict.fromkeys(name for own, _ in line_ups for name in own):
        own = np.flatnonzero(names == name)
        ranked = own[margins[own].argsort(kind="stable")].tolist()
        picks = {"best": ranked[-1], "typical": ranked[len(ranked) // 2], "worst": ranked[0]}
        chosen[name] = {divmod(at, game.players): label for label, at in picks.items()}
    return chosen
