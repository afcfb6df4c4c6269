"""Poison as it is shown to people. Every card is played openly."""

from potion_envs.display import Display
from potion_envs.poison.picture import picture
from potion_envs.poison.text import text
from potion_envs.poison.words import choices, deed, news, prompt, scoring

DISPLAY = Display(text, picture, prompt, choices, deed, news, scoring, lambda view: None)
