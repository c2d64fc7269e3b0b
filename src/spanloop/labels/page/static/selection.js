// The selected span, and how the arrow keys move it.
import { $, setUserText } from "./dom.js";
import * as passage from "./passage.js";
import { words } from "./passage.js";

export let span = null;
let exact = false;
let ends = null; // Two spans, as given: the end that stays, and the end that moves.

function set(newEnds, byLetter = exact) {
  ends = newEnds;
  span = ends && words.snap([Math.min(...ends.flat()), Math.max(...ends.flat())], byLetter);
  passage.paint("answer", span ? [span] : []);
  setUserText($("answer"), span ? words.text.slice(...span) : "");
  $("submit").disabled = !span;
  if (span) passage.offerFocus(); // Enter now means this span, and not a button that had the focus before.
}

export function setExact(value) {
  exact = value;
  $("exact").ariaPressed = exact;
}

export const unitAt = (offset) => (exact ? [offset, offset + 1] : (words.at(offset) ?? [offset, offset + 1]));

export function select([start, end], byLetter = exact) {
  set([[start, start + 1], [end - 1, end]], byLetter);
}

export function clear() {
  set(null);
}

/** Start afresh, with this span or none. */
export function reset(given = null) {
  getSelection().removeAllRanges();
  setExact(false);
  if (!given) return clear();
  select(given, true);
  passage.reveal(given);
}

export function toggleExact() {
  setExact(!exact);
  set(ends);
}

/** Select a word or letter, or extend the selection to it. */
export function pick(unit, extend = false) {
  set([extend && ends ? ends[0] : unit, unit]);
}

export function goTo(unit, extend = false) {
  if (!unit) return;
  pick(unit, extend);
  passage.reveal(unit);
}

export function arrow(key, extend) {
  passage.focus();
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
