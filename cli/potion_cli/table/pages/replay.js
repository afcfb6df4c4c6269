// The page puts scene.js before this.
const MOST_LABELS = 10;
const NOTE_STYLES = ["mistake", "played", "better"]; // of its lines
const { pictures, frames, mistakes } = JSON.parse(byId("data").textContent);
const slider = byId("slider");
slider.max = frames.length - 1;

const packed = new Blob([Uint8Array.from(atob(pictures), (letter) => letter.charCodeAt(0))]);
const { drawings, tables } = await new Response(packed.stream().pipeThrough(new DecompressionStream("deflate"))).json();

function go(place) {
  slider.valueAsNumber = place;
  const frame = frames[slider.valueAsNumber];
  const [played, better] = frame.compared;
  drawTable(tables[slider.valueAsNumber], drawings, { marked: frame.marks, played, better });
  goHome();
  if (played) reveal(...document.querySelectorAll("svg .played, svg .better"));
  else followMove(frame.marks);
  byId("place").textContent = `${played ? "Before move" : "Move"} ${frame.moves} of ${frames.at(-1).moves}`;
  const [, note] = mistakes?.find(([at]) => at === slider.valueAsNumber) ?? [];
  byId("lines").replaceChildren(
    ...(note?.split("\n") ?? []).map((line, row) => element("li", line, { className: NOTE_STYLES[row] })),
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
  const onclick = () => {
    go(at);
    scrollTo(0, 0);
  };
  byId("mistakes").append(element("button", `Move ${frames[at].moves}. ${note}`, { onclick }));
}

const step = (by) => go(slider.valueAsNumber + by);
slider.oninput = () => step(0);
byId("back").onclick = () => step(-1);
byId("next").onclick = () => step(1);
document.onkeydown = (event) => {
  const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (by && event.target !== slider) step(by);
};
go(Number(location.hash.slice(1)) || 0);
document.body.ariaBusy = "false";
