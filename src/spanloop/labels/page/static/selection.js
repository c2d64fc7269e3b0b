// The selected span, by mouse, arrow keys or typing.
import { $ } from "./dom.js";
import * as passage from "./passage.js";
import { words } from "./passage.js";

const [box, input] = [$("passage"), $("find")];

export let span = null;
let exact = false;
let ends = null; // Two spans, as given: the end that stays, and the end that moves.
let press = null;
let found = [];

function set(newEnds, byLetter = exact) {
  ends = newEnds;
  span = ends && words.snap([Math.min(...ends.flat()), Math.max(...ends.flat())], byLetter);
  passage.paint("answer", span ? [span] : []);
  $("answer").textContent = span ? words.text.slice(...span) : "";
  $("submit").disabled = !span;
}

function setExact(value) {
  exact = value;
  $("exact").ariaPressed = exact;
}

const unitAt = (offset) => (exact ? [offset, offset + 1] : (words.at(offset) ?? [offset, offset + 1]));

/** Start afresh, with this span or none. */
export function reset(given = null) {
  closeFind();
  getSelection().removeAllRanges();
  setExact(false);
  set(given && [[given[0], given[0] + 1], [given[1] - 1, given[1]]], true);
  if (given) passage.reveal(given);
}

export function toggleExact() {
  setExact(!exact);
  set(ends);
}

export function goTo(unit, extend = false) {
  if (!unit) return;
  set([extend && ends ? ends[0] : unit, unit]);
  passage.reveal(unit);
}

export function arrow(key, extend) {
  if (!span) return goTo(passage.firstInView());
  const vertical = key === "ArrowUp" || key === "ArrowDown";
  const forward = vertical ? key === "ArrowDown" : (key === "ArrowRight") !== passage.rightToLeft();
  // From here on the ends are whole units. A single one grows in either direction.
  const edges = [span[0], span[1] - 1].map((i) => (exact ? words.snap([i, i + 1], true) : words.at(i)));
  if (!edges[0]) return;
  const backward = extend ? ends[1][0] < ends[0][0] : !forward;
  const [fixed, moving] = backward ? edges.reverse() : edges;
  const next = vertical ? passage.across(moving, forward) : words.beside(moving, forward, exact);
  if (next) ends = [fixed, moving];
  goTo(next, extend);
}

// The browser does the dragging, with its scrolling and its touch handles; only the snapped span is painted.

function dragged() {
  const native = getSelection();
  if (native.isCollapsed || !native.rangeCount || !box.contains(native.anchorNode)) return null;
  const [whole, chosen] = [new Range(), native.getRangeAt(0)];
  whole.selectNodeContents(box.firstChild);
  const offset = (node, at) => [0, at, words.text.length][whole.comparePoint(node, at) + 1];
  const start = offset(chosen.startContainer, chosen.startOffset);
  const end = offset(chosen.endContainer, chosen.endOffset);
  return start < end ? [[start, start + 1], [end - 1, end]] : null;
}

/** The word under a click. The browser has put its caret before or after the letter that was hit. */
function clicked({ clientX: x }) {
  const { anchorNode, anchorOffset: caret } = getSelection();
  if (anchorNode !== box.firstChild) return null;
  const before = Math.max(caret - 1, 0);
  const { left, right } = passage.boxOf([before, caret]);
  return unitAt((x >= left && x <= right) || caret === words.text.length ? before : caret);
}

function followDrag() {
  const given = dragged();
  if (given) set(given);
  return given;
}

box.addEventListener("mousedown", (event) => {
  if (event.button !== 0) return;
  closeFind();
  getSelection().removeAllRanges(); // Else a drag that starts on it would carry the text away.
  if (event.altKey) setExact(true);
  press = event;
});

addEventListener("mouseup", () => {
  // `selectionchange` comes a moment late, and a quick key must not beat it.
  const unit = press && !followDrag() && clicked(press);
  if (unit) set([press.shiftKey && ends ? ends[0] : unit, unit]);
  press = null;
});

document.addEventListener("selectionchange", followDrag);

export function openFind() {
  Object.assign(input, { hidden: false, value: "" }).focus();
}

function closeFind() {
  input.blur();
  input.hidden = true;
  passage.paint("found", (found = []));
}

input.addEventListener("input", () => {
  const from = (ends?.[0] ?? passage.firstInView())?.[0] ?? 0;
  passage.paint("found", (found = words.find(input.value)));
  if (found.length) goTo(found.find(([, end]) => end > from) ?? found[0]);
  else set(null);
});

/** Returns whether the key was for the search field alone. */
export function findKey(event) {
  const step = { Tab: event.shiftKey ? -1 : 1, ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (step && found.length) {
    event.preventDefault();
    goTo(found.at((found.indexOf(ends?.[1]) + step) % found.length));
    return true;
  }
  if (["Enter", "Escape", "ArrowLeft", "ArrowRight"].includes(event.key)) closeFind();
  return !input.hidden || event.key === "Escape";
}
