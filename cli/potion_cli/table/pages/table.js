// The page knows no rules. The server lists the legal moves, each with the clicks that make it.
const byId = (id) => document.getElementById(id);
const STEPS = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 };
let state = null;
let picked = []; // the spots clicked so far towards a move
let busy = false;
let lastClickMoved = false;
let alreadyRead = 0; // how much of the history came before the last move

function element(name, words, className = "") {
  return Object.assign(document.createElement(name), { textContent: words, className });
}

async function ask(path, body) {
  if (busy) return;
  busy = true;
  document.body.ariaBusy = "true";
  try {
    const response = await fetch(path, body && {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify({ decision: state.decision, ...body }),
    });
    const fresh = await response.json();
    if (fresh.decision !== state?.decision) alreadyRead = (state ?? fresh).history.length;
    state = fresh;
    picked = [];
    draw();
  } catch {
    byId("notice").textContent = "The table does not answer. Is potions play still running?";
  } finally {
    busy = false;
    document.body.ariaBusy = "false";
  }
}

function play(choice) {
  lastClickMoved = true;
  ask("/move", { move: choice.move });
}

// The moves that begin with these clicks, each with the clicks that it still needs.
function waysOn(clicked) {
  return state.choices.flatMap((choice) => choice.clicks
    .filter((clicks) => clicked.every((spot, place) => clicks[place] === spot))
    .map((clicks) => ({ choice, rest: clicks.slice(clicked.length) })));
}

function pick(spot) {
  picked = [[...picked, spot], [spot]].find((clicks) => waysOn(clicks).length) ?? [];
  const ways = picked.length ? waysOn(picked) : [];
  if (ways.length && ways.every((way) => way.choice === ways[0].choice && !way.rest.length)) {
    play(ways[0].choice);
  } else {
    offer();
  }
}

function cancel() {
  picked = [];
  offer();
}

function draw() {
  document.title = state.title;
  byId("table").innerHTML = state.picture;
  byId("prompt").textContent = state.prompt;
  byId("controls").hidden = !state.choices.length;
  byId("number").value = "";
  byId("scoring").replaceChildren(...state.scoring.map((line) => element("li", line)));
  const history = byId("history");
  history.replaceChildren(...state.history.map(
    (line, place) => element("li", line, place < alreadyRead ? "" : "new")));
  offer();
  history.scrollTop = history.scrollHeight;
  byId("choices").scrollTop = 0;
  document.querySelector("button.hinted")?.focus();
}

function offer() {
  const ways = waysOn(picked);
  const next = new Set(ways.map((way) => way.rest[0]));
  const hinted = state.choices.find((choice) => choice.move === state.hint)?.clicks[0] ?? [];
  for (const spot of document.querySelectorAll("[data-spot]")) {
    const name = spot.dataset.spot;
    spot.classList.toggle("live", next.has(name));
    spot.classList.toggle("picked", picked.includes(name));
    spot.classList.toggle("hinted", hinted.includes(name));
    if (next.has(name) || picked.includes(name)) {
      spot.setAttribute("tabindex", "0");
      spot.setAttribute("role", "button");
    } else {
      spot.removeAttribute("tabindex");
      spot.removeAttribute("role");
    }
  }
  listMoves(picked.length ? [...new Set(ways.map((way) => way.choice))] : state.choices);
  byId("cancel").hidden = !picked.length;
  const usual = state.choices.length ? "Click something that glows, or choose from the list." : "";
  byId("notice").textContent = picked.length
    ? "Now click what goes with it, or choose from the list."
    : state.notice || usual;
}

function listMoves(choices) {
  byId("choices").replaceChildren(...choices.flatMap((choice, place) => {
    const button = element("button", choice.words, choice.move === state.hint ? "hinted" : "");
    button.prepend(element("b", state.choices.indexOf(choice) + 1));
    button.dataset.move = choice.move;
    button.onclick = () => play(choice);
    const sameGroup = choices[place - 1]?.heading === choice.heading;
    return sameGroup ? [button] : [element("h2", choice.heading), button];
  }));
}

// The second half of a double click would land on the next position.
document.addEventListener("click", (event) => {
  if (busy || (event.detail > 1 && lastClickMoved)) event.stopPropagation();
  else lastClickMoved = false;
}, { capture: true });

byId("table").onclick = (event) => pick(event.target.closest("[data-spot]")?.dataset.spot ?? null);
byId("hint").onclick = () => ask("/hint", {});
byId("cancel").onclick = cancel;

byId("controls").onsubmit = (event) => event.preventDefault();

function playTypedNumber() {
  const choice = state.choices[Number(byId("number").value) - 1];
  if (choice) return play(choice);
  byId("notice").textContent = `Type a number from 1 to ${state.choices.length}.`;
  byId("number").value = "";
}

function moveFocus(step) {
  const stops = [...document.querySelectorAll("#table [tabindex], #choices button")];
  const place = stops.indexOf(document.activeElement);
  stops.at(place < 0 ? 0 : (place + step) % stops.length)?.focus();
}

document.addEventListener("keydown", (event) => {
  if (!state?.choices.length || event.ctrlKey || event.metaKey || event.altKey) return;
  const { key, target } = event;
  const presses = key === "Enter" || key === " ";
  if (/^\d$/.test(key)) return byId("number").focus();
  if (presses && (event.repeat || busy)) return event.preventDefault();
  if (presses && target.dataset.spot) pick(target.dataset.spot);
  else if (key === "Enter" && target.id === "number") playTypedNumber();
  else if (key === "Escape") cancel();
  else if (key.toLowerCase() === "h") ask("/hint", {});
  else if (key in STEPS && target.id !== "history") moveFocus(STEPS[key]);
  else return;
  event.preventDefault();
});

ask("/state");
