// A scene on a page. Its panels wrap to the window, and shrink only while their text stays legible.
const SMALLEST_TEXT = 11.05;
const LARGEST_SMALL_TEXT = 16.5;
const PHONE = matchMedia("(max-width: 800px) and (min-height: 600px)"); // as in style.css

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

// `marks` gives, for each class, the spots that have it.
export function drawTable({ title, caption, felt, rows }, drawings, marks) {
  const table = byId("table");
  const { scrollTop } = table;
  table.ariaLabel = title;
  table.style.setProperty("--felt", felt);
  table.replaceChildren(element("p", caption, { id: "caption" }), ...rows.map((row) => {
    const section = element("section");
    section.style.setProperty("--fill", row.fill);
    for (const style of ["lit", "spread", "distant", "pinned"]) section.classList.toggle(style, row[style]);
    section.append(...row.panels.map((number) => panel(drawings[number])));
    section.classList.toggle("split", row.order.length > 1);
    const ordered = row.order.length > 1 ? section.children : [section];
    row.order.forEach((order, place) => ordered[place].style.setProperty("--order", order));
    return section;
  }));
  table.scrollTop = scrollTop;
  for (const [style, names = []] of Object.entries(marks)) {
    // Of three red potions, only as many as are named.
    for (const name of names) table.querySelector(`[data-spot="${name}"]:not(.${style})`)?.classList.add(style);
  }
}

// Scrolls the table, and never the page, just enough. If not all fit, the last wins.
export function reveal(...things) {
  const table = byId("table");
  for (const thing of things.filter(Boolean)) {
    const { top, bottom } = thing.getBoundingClientRect();
    const pane = table.getBoundingClientRect();
    const pinned = thing.closest(".pinned") ? 0 : parseFloat(getComputedStyle(table).scrollPaddingTop) || 0;
    const covered = pinned + byId("caption").offsetHeight;
    table.scrollTop += Math.min(top - pane.top - covered, Math.max(0, bottom - pane.bottom));
  }
}

// To the player's own cards with the dice or cauldrons; or with the field, if that is on offer.
export function goHome() {
  byId("table").scrollTop = 0;
  const last = (selector) => [...document.querySelectorAll(selector)].at(-1);
  if (PHONE.matches) reveal(last(".pinned > :has(.live)"));
  if (!last("section:not(.distant) .live")) reveal(last(".live")); // as in a swap
}

// Brings the others' boards into view, if they moved, and says whether that scrolled.
// A phone would lose all else from view, so there the words must do.
export function followMove([mover]) {
  const { scrollTop } = byId("table");
  const marked = [...document.querySelectorAll(".distant:has(.marked)")];
  if (!PHONE.matches) reveal(marked.at(-1), marked.find((row) => row.querySelector(`[data-spot="${mover}"]`)));
  return byId("table").scrollTop !== scrollTop;
}
