// A scene on a page. Its panels wrap to the window, and shrink only while their text stays legible.
const SMALLEST_TEXT = 11.05;
const LARGEST_SMALL_TEXT = 16.5;

export const byId = (id) => document.getElementById(id);

export function element(name, textContent = "", properties = {}) {
  return Object.assign(document.createElement(name), { textContent, ...properties });
}

export const spots = () => [...document.querySelectorAll("#table [data-spot]")];

function panel([markup, smallestText]) {
  const svg = element("div", "", { innerHTML: markup }).firstChild;
  const width = svg.viewBox.baseVal.width;
  svg.style.flex = `${width} 0 ${width * SMALLEST_TEXT / smallestText}px`;
  svg.style.maxWidth = `${width * Math.min(1, LARGEST_SMALL_TEXT / smallestText)}px`;
  return svg;
}

export function drawTable({ title, felt, rows }, drawings, marks = []) {
  const table = byId("table");
  const { scrollTop } = table;
  table.ariaLabel = title;
  table.style.background = felt;
  const near = rows.filter((row) => !row.distant);
  table.replaceChildren(...[...near, ...rows.filter((row) => row.distant)].map((row) => {
    const section = element("section");
    section.style.background = row.fill;
    section.classList.toggle("lit", row.lit);
    section.classList.toggle("spread", row.spread);
    section.append(...row.panels.map((number) => panel(drawings[number])));
    return section;
  }));
  table.scrollTop = scrollTop;
  for (const spot of spots()) spot.classList.toggle("marked", marks.includes(spot.dataset.spot));
}
