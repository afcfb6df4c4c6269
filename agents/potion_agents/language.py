"""For language models: a view as a prompt, and a reply as a move."""

import re
from importlib import import_module

import jinja2

from potion_agents.agent import batch_on_turn
from potion_envs.catalogue import game_from_json
from potion_envs.drawing.display import addressed, counted
from potion_envs.engine.structs import View
from potion_envs.game import Game
from potion_envs.losing import warned_choices
from potion_envs.util.checks import Fields, InputError, string

_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("potion_envs", ""),
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
)
_HOW_TO_ANSWER = 'End your reply with a line that has "Move:" and the name of one legal move.'
# What is done to a reply in lower case, in order, to leave plain lines.
_TIDYING = {
    r"(?s)\A.*</think(ing)?>|<think(ing)?>.*": "",  # a server may drop either tag
    r"<(move|answer)>|\\boxed": "\nmove:",
    r"<[/|\w]+>|```\w*\n|,(?=\s{0,9}['\"]\w+['\"]:)": "\n",  # tags, fences, a JSON key's comma
    r"\\[a-z]+|_": " ",
    r"\W{1,9}(?=or\b)": " ",  # so that "a, or b" is one clause
    r"\b(not|don.t|never|avoid|bad|worst)\b[\w ]{0,20}:\W*": "not ",  # and so is "avoid: a"
}
# What follows a label such as "Move:", at the start of a line, a sentence or a JSON object.
_LABELLED = re.compile(
    r"(?m)(?:^|[.!{])[^\w\n]{0,9}(?:my )?(?:final )?(?:move|answer|action)[^\w\n:]{0,9}:\W*(.*)"
)
_CLAUSE_END = re.compile(r"[\n.:;!(]|,(?! ?\d)|\b(?:because|since)\b|\s[-\u2013]\s|\u2014")
_LEAD_IN = re.compile(
    r"^((so|then|therefore|i|ll|will|play|choose|pick|go with|my|the|best|move|answer|is|to) )*"
)


def prompt(view: View) -> str:
    """The rules of this very game, the position, the legal moves and how to answer.

    `view` is that of the seat on turn. The rules come first, and stay the same all game.
    """
    game = _game_of(view)
    display, view = game.display, addressed(view, view["seat"])
    has_challenge = display.challenge(view)  # only then are the moves tried, which needs kernels
    choices = warned_choices(batch_on_turn(view), view) if has_challenge else display.choices(view)
    text = _TEMPLATES.get_template(f"{game.name}/prompt.jinja").render(
        view=view,
        game=game,
        choices=choices,
        table=re.sub(r"(?<=\S)  +", "; ", display.text(view, None)),
        counted=counted,
        module=lambda name: import_module(f"potion_envs.{game.name}.{name}"),
    )
    # The signs that help a person tell colours apart only cost a model tokens.
    for colour, paint in display.palette.items():
        text = text.replace(paint.shape.sign + colour, colour)
    return text.replace("  · ", "  - ") + f"\n{_HOW_TO_ANSWER}"


def parse_move(answer: str, view: View) -> str:
    """The name of the legal move that a model's answer chooses.

    Case, markup, JSON and reasoning don't matter. An answer that chooses no move, several or an
    illegal one raises a `ValueError`, whose text is written to be sent back to the model.
    """
    moves = {_words(move): move for move in _game_of(view).moves}
    chosen = [moves[each] for each in _chosen(string(answer, "the answer"), list(moves))]
    if len(chosen) > 1:
        fault = "Your reply names several moves without choosing one."
    elif not chosen:
        fault = "Your reply chooses no move by its exact name."
    elif chosen[0] not in view["legal"]:
        fault = f'"{chosen[0]}" is not legal now.'
    else:
        return chosen[0]
    raise InputError(f"{fault} {_HOW_TO_ANSWER} Legal moves: {', '.join(view['legal'])}")


def _game_of(view: View) -> Game:
    fields = Fields(view, "the view")
    if not fields["legal"]:
        raise InputError("the view has no legal moves: pass that of the seat on turn")
    return game_from_json(fields["game"], fields["options"])


def _chosen(answer: str, moves: list[str]) -> set[str]:
    """The moves that the answer may mean. A move is chosen only by a clause that says no more."""
    text = answer.lower()
    for pattern, replacement in _TIDYING.items():
        text = re.sub(pattern, replacement, text)
    labelled = _LABELLED.findall(text)
    text = "\n".join(labelled) or text
    clauses = [_LEAD_IN.sub("", _words(clause)) for clause in _CLAUSE_END.split(text)]
    stated = set(clauses).intersection(moves)
    last = next(filter(None, reversed(clauses)), "")
    if not labelled and last in stated and " " in last:  # one word, such as "done", may be prose
        return stated  # whatever else is named was reasoning
    longest_first = "|".join(map(re.escape, sorted(moves, key=len, reverse=True)))
    without_asides = _words(re.sub(r"\([^()]*\)", " ", text))
    named = stated | set(re.findall(rf"\b(?:{longest_first})\b", without_asides))
    return named if stated or len(named) > 1 else set()


def _words(text: str) -> str:
    """Without markup, but with the marks of a question and of text that is struck out."""
    return " ".join(re.findall(r"[^\W\d]+|[+-]?\d+|[?~]", text.lower()))
