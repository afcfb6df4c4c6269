// The form for a new game. Each list offers only what goes with the ones above it.
import { byId, element } from "./scene.js";

function fill(select, options, wanted) {
  select.replaceChildren(...options.map(([value, words]) => element("option", words, { value })));
  if (options.some(([value]) => `${value}` === `${wanted}`)) select.value = wanted;
}

const plain = (values) => values.map((value) => [value, value]);

export async function offerNewGame(begin) {
  const { games, opponents, now } = await (await fetch("/menu")).json();
  const form = byId("new-form");
  const { game, mode, players, against } = form.elements;
  const update = (chosen) => {
    fill(game, Object.entries(games).map(([name, { title }]) => [name, title]), chosen.game);
    const { modes } = games[game.value];
    fill(mode, plain(Object.keys(modes)), chosen.mode);
    fill(players, plain(modes[mode.value]), chosen.players);
    fill(against, plain(opponents), chosen.against);
    against.closest("label").hidden = players.value === "1";
  };
  const chosen = () => Object.fromEntries(new FormData(form));
  form.onchange = () => update(chosen());
  form.onsubmit = ({ submitter }) => {
    if (submitter.id === "begin") begin({ ...chosen(), players: Number(players.value) });
  };
  update(now);
  byId("new-dialog").showModal();
}
