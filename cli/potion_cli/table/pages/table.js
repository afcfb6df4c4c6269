import { offerNewGame } from "./menu.js";
import { Picking } from "./picking.js";
import { byId, drawTable, element, spots } from "./scene.js";

const GAME_HEADER = "Potions-Game";
const STEP_MILLISECONDS = 900;
const OWN_STEP_MILLISECONDS = 450;
const ARROWS = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 };
let state = null;
let gameId = "";
let picking = null;
let busy = false;
let lastClickMoved = false;
let goOn = null; // while the others' moves are being shown: ends the wait

function setBusy(value) {
  busy = value;
  document.body.ariaBusy = `${value}`;
}

async function ask(path, body) {
  if (busy) return;
  const focused = focusNow();
  setBusy(true);
  try {
    const response = await fetch(path, body && {
      method: "POST",
      headers: { "Content-Type": "application/json", [GAME_HEADER]: gameId },
      body: JSON.stringify({ decision: state.decision, ...body }),
    });
    state = await response.json();
    gameId = response.headers.get(GAME_HEADER);
  } catch {
    byId("notice").textContent = "The table does not answer. Is potions play still running?";
    return setBusy(false);
  }
  document.title = state.title;
  byId("unsaved").textContent = state.unsaved;
  await showSteps();
  draw();
  restoreFocus(focused);
  setBusy(false);
}

// Each move in turn. Skipping stops at the end of a round.
async function showSteps() {
  const lastPauses = state.steps.at(-1)?.pause;
  const steps = lastPauses ? state.steps : state.steps.slice(0, -1);
  const scrolled = [byId("table"), document.scrollingElement].map((box) => [box, box.scrollTop]);
  let told = state.history.length - state.steps.reduce((sum, step) => sum + step.lines.length, 0);
  let skipping = false;
  for (const [place, step] of steps.entries()) {
    told += step.lines.length;
    if (skipping && !step.pause) continue;
    drawStep(step, told);
    const time = place ? STEP_MILLISECONDS : OWN_STEP_MILLISECONDS;
    document.body.ariaBusy = `${!step.pause}`;
    const asked = await new Promise((resolve) => {
      goOn = () => resolve(true);
      if (!step.pause) setTimeout(resolve, time, false);
    });
    skipping = asked && !step.pause;
  }
  goOn = null;
  if (steps.length) for (const [box, top] of scrolled) box.scrollTop = top;
}

function drawStep({ table, lines, marks, pause }, told) {
  drawTable(table, state.drawings, marks);
  document.querySelector(".marked")?.scrollIntoView({ block: "nearest" });
  byId("prompt").textContent = pause ? "The round is over" : lines[0];
  byId("notice").textContent = "";
  byId("choices").replaceChildren();
  byId("controls").hidden = byId("ending").hidden = true;
  byId("go-on").hidden = false;
  byId("go-on").textContent = pause ? "Next round" : "Skip";
  byId("go-on").focus({ preventScroll: true });
  listResults(pause ? lines : [], pause);
  listHistory(told);
}

function draw() {
  const last = state.steps.at(-1);
  drawTable(state.table, state.drawings, last && !last.pause ? last.marks : []);
  byId("prompt").textContent = state.prompt;
  byId("go-on").hidden = true;
  byId("controls").hidden = !state.choices.length;
  byId("ending").hidden = !state.scoring.length;
  byId("number").value = "";
  listResults(state.scoring, state.scoring.length > 0);
  unpick();
  listHistory(state.history.length);
  byId("choices").scrollTop = 0;
}

function listResults(lines, withRounds) {
  byId("scoring").replaceChildren(...lines.map((line) => element("li", line)));
  byId("rounds").replaceChildren(...(withRounds ? state.rounds : []).map((cells, place) => {
    const row = element("tr");
    row.append(...cells.map((cell, column) => element(place && column ? "td" : "th", cell)));
    return row;
  }));
  byId("results").hidden = !lines.length;
}

function listHistory(told) {
  const history = byId("history");
  history.replaceChildren(...state.history.slice(0, Math.max(0, told)).map(
    (line, place) => element("li", line, { className: place < state.already_told ? "" : "new" })));
  history.scrollTop = history.scrollHeight;
}

function unpick() {
  picking = new Picking(state.choices);
  offer();
}

function offer(remark = "") {
  const ways = picking.ways();
  const next = new Set(ways.map((way) => way.rest[0]));
  const hinted = state.choices.find((choice) => choice.move === state.hint)?.clicks[0] ?? [];
  for (const spot of spots()) {
    const picked = picking.has(spot);
    const live = next.has(spot.dataset.spot) && !picked;
    spot.classList.toggle("live", live);
    spot.classList.toggle("picked", picked);
    spot.classList.toggle("hinted", hinted.includes(spot.dataset.spot));
    spot.role = live || picked ? "button" : null;
    if (live || picked) spot.tabIndex = 0;
    else spot.removeAttribute("tabindex");
  }
  listMoves(picking.begun ? [...new Set(ways.map((way) => way.choice))] : state.choices);
  byId("cancel").hidden = !picking.begun && !state.can_cancel;
  const usual = document.querySelector(".live") ? "Click something that glows, or choose from the list." : "";
  byId("notice").textContent = picking.begun
    ? "Now click what goes with it, or click it again to let go."
    : remark || state.notice || usual;
}

function listMoves(choices) {
  byId("choices").replaceChildren(...choices.flatMap((choice, place) => {
    const button = element("button", choice.words, { onclick: () => play(choice) });
    button.classList.toggle("hinted", choice.move === state.hint);
    button.prepend(element("b", state.choices.indexOf(choice) + 1));
    button.dataset.move = choice.move;
    const sameGroup = choices[place - 1]?.heading === choice.heading;
    return sameGroup ? [button] : [element("h2", choice.heading), button];
  }));
}

function pick(spot) {
  const choice = picking.click(spot);
  if (choice) play(choice);
  else offer(spot && !spot.role ? spot.querySelector("title").textContent : "");
}

function play(choice) {
  lastClickMoved = true;
  const send = () => ask("/move", { move: choice.move });
  if (!choice.question) return send();
  unpick();
  byId("question").textContent = choice.question;
  byId("yes").onclick = () => {
    byId("question-dialog").close();
    send();
  };
  byId("question-dialog").showModal();
}

function cancel() {
  if (!picking.begun && state.can_cancel) ask("/cancel", {});
  else unpick();
}

function playTypedNumber() {
  const choice = state.choices[Number(byId("number").value) - 1];
  if (choice) return play(choice);
  byId("notice").textContent = `Type a number from 1 to ${state.choices.length}.`;
  byId("number").value = "";
}

// What has the keyboard's focus, in terms that outlast a redraw.
function focusNow() {
  const { activeElement } = document;
  const part = activeElement.closest("#table, #choices")?.id;
  return { part, element: activeElement, spot: activeElement.dataset.spot, move: activeElement.dataset.move };
}

function restoreFocus({ part, element: before, spot, move }) {
  const stops = [...document.querySelectorAll(part === "table" ? "#table [tabindex]" : "#choices button")];
  const same = stops.find(({ dataset }) => dataset.spot === spot && dataset.move === move);
  const kept = before === document.body || before.checkVisibility() ? before : stops[0];
  const target = document.querySelector("button.hinted") ?? (part ? same ?? stops[0] : kept);
  (target ?? byId("again")).focus({ preventScroll: !state.hint });
}

function moveFocus(step) {
  const stops = [...document.querySelectorAll("#table [tabindex], #choices button")];
  const place = stops.indexOf(document.activeElement);
  stops.at(place < 0 ? 0 : (place + step) % stops.length)?.focus();
}

// The second half of a double click would land on the next position.
document.addEventListener("click", (event) => {
  const repeated = event.detail > 1 && lastClickMoved;
  const pausing = document.body.ariaBusy === "false";
  if (goOn && !repeated && (!pausing || event.target.id === "go-on")) goOn();
  if (busy || repeated) event.stopPropagation();
  lastClickMoved = busy || repeated;
}, { capture: true });

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || target.closest("dialog")) return;
  const presses = key === "Enter" || key === " ";
  if (goOn && !event.repeat && (presses || key === "Escape")) goOn();
  if (presses && (event.repeat || busy)) return event.preventDefault();
  if (busy || !state?.choices.length) return;
  if (/^\d$/.test(key)) return byId("number").focus();
  if (presses && target.dataset.spot) pick(target);
  else if (key === "Enter" && target.id === "number") playTypedNumber();
  else if (key === "Escape") cancel();
  else if (key.toLowerCase() === "h") ask("/hint", {});
  else if (key in ARROWS && target.id !== "history") moveFocus(ARROWS[key]);
  else return;
  event.preventDefault();
});

byId("table").onclick = (event) => pick(event.target.closest("[data-spot]"));
byId("hint").onclick = () => ask("/hint", {});
byId("cancel").onclick = cancel;
byId("no").onclick = () => byId("question-dialog").close();
byId("controls").onsubmit = (event) => event.preventDefault();
byId("new").onclick = byId("again").onclick = () => offerNewGame((chosen) => ask("/new", chosen));

ask("/state");
