// The lists beside the table.
import { byId, element } from "./scene.js";

// With lines, a round or the game is over. At other times the points by round are folded away.
export function listResults(lines, rounds) {
  byId("scoring").replaceChildren(...lines.map((line) => element("li", line)));
  byId("rounds").replaceChildren(...rounds.map((cells, place) => {
    const row = element("tr");
    row.append(...cells.map((cell, column) => element(place && column ? "td" : "th", cell)));
    return row;
  }));
  const ended = lines.length > 0;
  if (ended || document.body.classList.contains("ended")) byId("by-round").open = ended;
  document.body.classList.toggle("ended", ended);
  byId("by-round").hidden = !rounds.length;
  byId("results").hidden = !ended && !rounds.length;
  document.querySelector("aside").scrollTop = 0;
}

export function listHistory({ history, already_told }, told) {
  const list = byId("history");
  list.replaceChildren(...history.slice(0, Math.max(0, told)).map(
    (line, place) => element("li", line, { className: place < already_told ? "" : "new" })));
  list.scrollTop = list.scrollHeight;
}

export function listMoves({ choices, hint }, offered, play) {
  byId("choices").replaceChildren(...offered.flatMap((choice, place) => {
    const button = element("button", choice.words, { onclick: () => play(choice) });
    button.classList.toggle("hinted", choice.move === hint);
    button.prepend(element("b", choices.indexOf(choice) + 1));
    button.dataset.move = choice.move;
    const sameGroup = offered[place - 1]?.heading === choice.heading;
    return sameGroup ? [button] : [element("h2", choice.heading), button];
  }));
  const hinted = document.querySelector("button.hinted");
  byId("choices").scrollTop = hinted?.offsetTop ?? 0;
}

export function listReviews({ reviews, scoring }) {
  const earlier = scoring.length ? reviews.slice(0, -1) : reviews;
  byId("review").href = `/review?game=${reviews.at(-1)}`;
  byId("earlier").replaceChildren(...earlier.map(
    (game) => element("a", `Review game ${game}`, { href: `/review?game=${game}`, target: "_blank" })));
}
