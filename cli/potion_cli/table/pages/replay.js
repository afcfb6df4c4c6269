const byId = (id) => document.getElementById(id);
const { parts, frames } = JSON.parse(byId("data").textContent);
const slider = byId("slider");
slider.max = frames.length - 1;

function draw() {
  const frame = frames[slider.valueAsNumber];
  byId("table").innerHTML = frame.parts.map((number) => parts[number]).join("");
  byId("place").textContent = `Move ${slider.value} of ${slider.max}`;
  byId("lines").replaceChildren(...frame.lines.map(
    (line) => Object.assign(document.createElement("li"), { textContent: line })));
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
