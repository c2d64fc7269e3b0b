// Selecting by typing. While the box is open, every letter is text and none is a command.
import { $ } from "./dom.js";
import * as passage from "./passage.js";
import * as selection from "./selection.js";

const PAINTED = 100; // Matches on either side of the selected one. Thousands would make the page crawl.
const input = $("find");

let found = [];
let place = 0;

export function open() {
  Object.assign(input, { hidden: false, value: "" }).focus();
}

export const isOpen = () => !input.hidden;

export function close() {
  if (document.activeElement === input) passage.focus();
  input.hidden = true;
  found = [];
  draw("");
}

function draw(status) {
  passage.paint("found", found.slice(Math.max(place - PAINTED, 0), place + PAINTED));
  $("matches").textContent = status;
  input.ariaInvalid = Boolean(status) && !found.length;
}

function visit(i) {
  place = (i + found.length) % found.length;
  draw(`${place + 1} of ${found.length}`);
  selection.goTo(found[place]);
}

input.addEventListener("input", () => {
  const from = (found[place] ?? selection.span ?? passage.firstInView())?.[0] ?? 0;
  found = passage.words.find(input.value);
  if (found.length) return visit(Math.max(found.findIndex(([, end]) => end > from), 0));
  selection.clear();
  draw(input.value.trim() ? "Nothing matches" : "");
});

$("passage").addEventListener("mousedown", close);

/** Returns whether the key was for the search alone. */
export function takesKey(event) {
  if (input.hidden) return false;
  input.focus(); // A stray click may have taken the focus away.
  const step = { Tab: event.shiftKey ? -1 : 1, ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (step) {
    event.preventDefault();
    if (found.length) visit(place + step);
    return true;
  }
  if (event.key === "Escape") {
    close();
    return true;
  }
  const goesOn = found.length || !input.value;
  if (goesOn && ["Enter", "ArrowLeft", "ArrowRight"].includes(event.key)) close();
  return !input.hidden;
}
