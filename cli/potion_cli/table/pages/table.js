import { dropFocus, keepFocus, moveFocus } from "./focus.js";
import { confirmFirst, offerNewGame } from "./menu.js";
import { Picking } from "./picking.js";
import { byId, drawTable, followMove, goHome, reveal, spots } from "./scene.js";
import { listHistory, listMoves, listResults, listReviews } from "./side.js";

const GAME_HEADER = "Potions-Game";
const GONE = "The table does not answer. Is potions play still running?";
const STEP_MILLISECONDS = 900;
const OWN_STEP_MILLISECONDS = 450;
const LATE_SKIP_MILLISECONDS = 600;
const RETRY_MILLISECONDS = 1000;
const ARROWS = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 };
const ALWAYS_LIVE = "dialog, #new, summary, a"; // even while the others move, or a round's end waits
const WAITING = { "/hint": "Thinking of a hint…", "/new": "Setting the table…" };
let state = null;
let picking = null;
let busy = false;
let lastClickMoved = false;
let showing = null; // the answer being shown: whether it is one's own move, skipping or pausing, and what wakes it

const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

function setBusy(value) {
  busy = value;
  document.body.ariaBusy = `${value}`;
}

function notify(words, usual = false) {
  byId("notice").textContent = words;
  byId("notice").classList.toggle("usual", usual);
}

// The server's answer, or null if it has gone.
async function request(path, body) {
  try {
    const response = await fetch(path, body && {
      method: "POST",
      headers: { "Content-Type": "application/json", [GAME_HEADER]: state.gameId },
      body: JSON.stringify({ decision: state.decision, ...body }),
    });
    return { ...await response.json(), gameId: response.headers.get(GAME_HEADER) };
  } catch {
    return null;
  }
}

// Only a new game may break into an answer that is still being shown.
async function ask(path, body) {
  if (busy && path !== "/new") return;
  const show = showing = { own: path === "/move" };
  const restoreFocus = keepFocus();
  setBusy(true);
  notify(WAITING[path] ?? "");
  for (let coming = request(path, body); coming;) {
    const answer = await coming;
    if (show !== showing) return;
    if (!answer) {
      notify(GONE);
      // The request may have got through, so ask how the game stands rather than send it again.
      coming = sleep(RETRY_MILLISECONDS).then(() => request("/state"));
      continue;
    }
    state = answer;
    // The next agent thinks while this move is shown.
    coming = state.thinking && request("/next", { skip: show.skipping });
    document.title = state.title;
    byId("unsaved").textContent = state.unsaved;
    byId("saved").textContent = state.saved;
    listReviews(state);
    await showSteps(show);
    if (show !== showing) return;
  }
  const offeredSkip = !byId("go-on").hidden;
  draw();
  if (path !== "/hint") goHome();
  // A key or a click that was meant to skip may be on its way, and must not play.
  if (offeredSkip) await sleep(LATE_SKIP_MILLISECONDS);
  else restoreFocus();
  if (show === showing) setBusy(false);
}

// Each move in turn. Skipping stops at the end of a round, which waits until it has been seen.
async function showSteps(show) {
  const { steps, thinking } = state;
  const round = `${state.gameId} ${state.rounds.length}`;
  if (steps[0]?.pause && sessionStorage.seen === round) return;
  let told = state.history.length - steps.reduce((sum, step) => sum + step.lines.length, 0);
  for (const step of steps) {
    told += step.lines.length;
    // The last move stays announced and marked, so it needs time only if it is out of sight.
    const stays = step === steps.at(-1) && !thinking && !step.pause;
    if (stays && show.own) return;
    if (show.skipping && !step.pause && !thinking) continue;
    drawStep(step, told);
    const scrolled = followMove(step.marks);
    if (stays ? !scrolled : show.skipping && !step.pause) continue;
    show.pausing = step.pause;
    document.body.ariaBusy = `${!step.pause}`;
    await new Promise((resolve) => {
      show.wake = resolve;
      if (!step.pause) setTimeout(resolve, show.own ? OWN_STEP_MILLISECONDS : STEP_MILLISECONDS);
    });
    if (show !== showing) return;
    if (step.pause) sessionStorage.seen = round;
    Object.assign(show, { pausing: false, own: false });
    setBusy(true);
  }
}

function goOn() {
  if (byId("go-on").hidden) return;
  showing.skipping = !showing.pausing;
  showing.wake?.();
}

function drawStep({ table, lines, marks, pause }, told) {
  drawTable(table, state.drawings, { marked: marks });
  const others = state.thinking ? state.prompt : "The others are moving…";
  byId("prompt").textContent = pause ? "The round is over" : others;
  announce(lines, pause);
  notify("");
  byId("choices").replaceChildren();
  byId("controls").hidden = byId("ending").hidden = true;
  byId("go-on").hidden = false;
  byId("go-on").textContent = pause ? "Next round" : "Skip";
  if (!document.activeElement.closest(ALWAYS_LIVE)) byId("go-on").focus({ preventScroll: true });
  listResults(pause ? lines.slice(1) : [], state.rounds);
  listHistory(state, told);
  if (pause) goHome();
}

function draw() {
  const { lines, marks, pause } = state.latest;
  drawTable(state.table, state.drawings, { marked: pause ? [] : marks });
  byId("prompt").textContent = state.prompt;
  announce(lines, pause);
  byId("go-on").hidden = true;
  byId("controls").hidden = !state.choices.length;
  byId("ending").hidden = !state.scoring.length;
  byId("number").value = "";
  listResults(state.scoring, state.rounds);
  unpick();
  listHistory(state, state.history.length);
}

// A round's scoring has its own place.
function announce(lines, pause) {
  const words = pause ? lines[0] : lines.join(" ");
  // Or else a screen reader would say them again.
  if (byId("latest").textContent !== words) byId("latest").textContent = words;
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
  listMoves(state, picking.begun ? [...new Set(ways.map((way) => way.choice))] : state.choices, play);
  byId("cancel").hidden = !picking.begun && !state.can_cancel;
  const live = document.querySelector(".live");
  if (picking.begun) {
    notify(`Now click ${picking.next}.`);
    reveal(live);
  } else if (remark || state.notice) notify(remark || state.notice);
  else notify(live ? "Click something that glows, or choose from the list." : "", true);
}

function pick(spot) {
  const { begun } = picking;
  const choice = picking.click(spot);
  if (choice) return play(choice);
  offer(spot && !spot.role ? spot.querySelector("title").textContent : "");
  if (begun && !picking.begun) goHome();
}

function play(choice) {
  lastClickMoved = true;
  if (choice.question) unpick();
  confirmFirst(choice.question, () => ask("/move", { move: choice.move }));
}

async function newGame() {
  const menu = await request("/menu");
  if (!menu || !state) return notify(GONE);
  offerNewGame(menu, (chosen) => {
    lastClickMoved = true;
    const fate = state.saved ? "It stays saved, and can be resumed." : "It is not saved, and will be lost.";
    const underWay = (state.decision || state.already_told) && !state.scoring.length;
    confirmFirst(underWay && `Leave the game in progress? ${fate}`, () => ask("/new", chosen));
  });
}

function cancel() {
  if (!picking.begun && state.can_cancel) return ask("/cancel", {});
  unpick();
  goHome();
}

function playTypedNumber() {
  const choice = state.choices[Number(byId("number").value) - 1];
  if (choice) return play(choice);
  notify(`Type a number from 1 to ${state.choices.length}.`);
  byId("number").value = "";
}

// The second half of a double click would land on the next position.
document.addEventListener("click", (event) => {
  const repeated = event.detail > 1 && lastClickMoved;
  const blocked = busy && !event.target.closest(ALWAYS_LIVE);
  if (blocked && !repeated && (!showing.pausing || event.target.id === "go-on")) goOn();
  if (blocked) dropFocus();
  if (blocked || repeated) event.stopPropagation();
  lastClickMoved = blocked || repeated;
}, { capture: true });

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || target.closest("dialog")) return;
  const presses = key === "Enter" || key === " ";
  if (presses && target.closest(ALWAYS_LIVE)) return;
  if (busy && !event.repeat && (presses || key === "Escape")) goOn();
  if (presses && (event.repeat || busy)) return event.preventDefault();
  if (/^\d$/.test(key)) return byId("number").focus();
  if (busy || !state?.choices.length) return;
  if (presses && target.dataset.spot) pick(target);
  else if (key === "Enter" && target.id === "number") playTypedNumber();
  else if (key === "Escape") cancel();
  else if (key.toLowerCase() === "h") ask("/hint", {});
  else if (key in ARROWS && target.id !== "history") moveFocus(ARROWS[key]);
  else return;
  event.preventDefault();
});

byId("table").onclick = (event) => {
  dropFocus();
  pick(event.target.closest("[data-spot]"));
};
byId("hint").onclick = () => ask("/hint", {});
byId("cancel").onclick = cancel;
byId("controls").onsubmit = (event) => event.preventDefault();
byId("new").onclick = byId("again").onclick = newGame;

ask("/state");
