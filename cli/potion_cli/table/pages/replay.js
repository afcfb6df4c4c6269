// The page puts scene.js before this.
const MOST_LABELS = 10;
const { drawings, frames, mistakes } = JSON.parse(byId("data").textContent);
const slider = byId("slider");
slider.max = frames.length - 1;

function go(place) {
  slider.valueAsNumber = place;
  const frame = frames[slider.valueAsNumber];
  drawTable(frame.table, drawings, frame.marks);
  byId("place").textContent = `Move ${frame.moves} of ${frames.at(-1).moves}`;
  const notes = (mistakes ?? []).filter(([at]) => at === slider.valueAsNumber);
  byId("lines").replaceChildren(
    ...notes.map(([, note]) => element("li", note, { className: "mistake" })),
    ...frame.lines.map((line) => element("li", line)),
  );
}

const starts = [...frames.keys()].filter((at) => frames[at].chapter !== frames[at - 1]?.chapter);
for (const [number, at] of starts.entries()) {
  byId("ticks").append(element("option", "", { value: at, label: frames[at].chapter }));
  if (number % Math.ceil(starts.length / MOST_LABELS)) continue;
  const title = frames[at].chapter;
  const mark = element("button", title.replace(/\B\D+/, ""), { title, onclick: () => go(at) });
  mark.style.left = `${100 * at / Math.max(1, slider.max)}%`;
  byId("chapters").append(mark);
}

byId("review").hidden = !mistakes;
if (mistakes?.length === 0) byId("review").textContent = "No mistakes beyond the noise";
for (const [at, note] of mistakes ?? []) {
  byId("mistakes").append(element("button", `Move ${frames[at].moves}. ${note}`, { onclick: () => go(at) }));
}

const step = (by) => go(slider.valueAsNumber + by);
slider.oninput = () => step(0);
byId("back").onclick = () => step(-1);
byId("next").onclick = () => step(1);
document.onkeydown = (event) => {
  const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (by && event.target !== slider) step(by);
};
go(0);
