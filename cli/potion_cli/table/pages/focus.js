// The keyboard's focus. It rests on a move only where it shows, or else Space would play unseen.
import { byId } from "./scene.js";

let byKeys = false;
document.addEventListener("keydown", () => { byKeys = true; }, { capture: true });
document.addEventListener("pointerdown", () => { byKeys = false; }, { capture: true });

export const dropFocus = () => byId("table").focus({ preventScroll: true });

// Returns what puts the focus back after a redraw.
export function keepFocus() {
  const before = document.activeElement;
  const [beganByKeys, part, { spot, move }] = [byKeys, before.closest("#table, #choices")?.id, before.dataset];
  return () => {
    if (!beganByKeys || !byKeys) return dropFocus();
    const hinted = document.querySelector("button.hinted");
    if (hinted) return hinted.focus({ preventScroll: true });
    const stops = [...document.querySelectorAll(part === "table" ? "#table [tabindex]" : "#choices button")];
    const same = stops.find(({ dataset }) => dataset.spot === spot && dataset.move === move);
    const kept = before === document.body || before.checkVisibility() ? before : stops[0];
    ((part ? same ?? stops[0] : kept) ?? byId("again")).focus({ preventScroll: true });
  };
}

export function moveFocus(step) {
  const stops = [...document.querySelectorAll("#table [tabindex], #choices button")];
  const place = stops.indexOf(document.activeElement);
  stops.at(place < 0 ? 0 : (place + step) % stops.length)?.focus();
}
