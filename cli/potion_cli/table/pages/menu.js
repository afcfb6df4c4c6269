// The dialogs: a question before a likely slip, and the form for a new game.
import { byId, element } from "./scene.js";

export function confirmFirst(question, act) {
  if (!question) return act();
  byId("question").textContent = question;
  byId("no").onclick = () => byId("question-dialog").close();
  byId("yes").onclick = () => {
    byId("question-dialog").close();
    act();
  };
  byId("question-dialog").showModal();
}

function fill(select, options, wanted) {
  select.replaceChildren(...options.map(([value, words]) => element("option", words, { value })));
  if (options.some(([value]) => `${value}` === `${wanted}`)) select.value = wanted;
}

const plain = (values) => values.map((value) => [value, value]);

function inWords([option, value]) {
  if (value === false) return `no ${option}`;
  return typeof value === "object" ? `your own ${option}` : `${option}: ${value}`;
}

// Each list offers only what goes with the ones above it.
export function offerNewGame({ games, opponents, now }, begin) {
  const form = byId("new-form");
  const { game, mode, players, against } = form.elements;
  const update = (chosen) => {
    fill(game, Object.entries(games).map(([name, { title }]) => [name, title]), chosen.game);
    const { modes, keeps } = games[game.value];
    fill(mode, plain(Object.keys(modes)), chosen.mode);
    fill(players, plain(modes[mode.value]), chosen.players);
    fill(against, plain(opponents), chosen.against);
    against.closest("label").hidden = players.value === "1";
    const kept = Object.entries(keeps).map(inWords);
    byId("keeps").textContent = kept.length ? `It keeps your rules (${kept.join("; ")}).` : "The standard cards and rules.";
  };
  const chosen = () => Object.fromEntries(new FormData(form));
  form.onchange = () => update(chosen());
  form.onsubmit = (event) => {
    event.preventDefault();
    byId("new-dialog").close();
    if (event.submitter.id === "begin") begin({ ...chosen(), players: Number(players.value) });
  };
  update(now);
  byId("new-dialog").showModal();
}
