const byId = (id) => document.getElementById(id);
const { parts, frames, mistakes } = JSON.parse(byId("data").textContent);
const slider = byId("slider");
slider.max = frames.length - 1;

const notes = new Map(mistakes);
const element = (tag, properties) => Object.assign(document.createElement(tag), properties);
byId("review").hidden = !mistakes.length;
for (const [move, note] of mistakes) {
  byId("ticks").append(element("option", { value: move }));
  const onclick = () => step(move - slider.valueAsNumber);
  byId("mistakes").append(element("button", { textContent: `Move ${move}. ${note}`, onclick }));
}

function draw() {
  const frame = frames[slider.valueAsNumber];
  byId("table").innerHTML = frame.parts.map((number) => parts[number]).join("");
  byId("place").textContent = `Move ${slider.value} of ${slider.max}`;
  byId("lines").replaceChildren(...frame.lines.map((line) => element("li", { textContent: line })));
  const note = notes.get(slider.valueAsNumber);
  if (note) byId("lines").prepend(element("li", { className: "mistake", textContent: note }));
}

function step(by) {
  slider.valueAsNumber += by;
  draw();
}

slider.oninput = draw;
byId("back").onclick = () => step(-1);
byId("next").onclick = () => step(1);
document.onkeydown = (event) => {
  const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (by && event.target !== slider) step(by);
};
draw();
