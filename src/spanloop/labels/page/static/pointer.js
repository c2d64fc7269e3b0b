// Selecting with the mouse or a finger.
// The browser does the dragging, with its scrolling and its touch handles; only the snapped span is painted.
import { $ } from "./dom.js";
import { caretAt, offsetOf } from "./pages.js";
import * as passage from "./passage.js";
import * as selection from "./selection.js";

const box = $("passage");

let isTouch = false;
let press = null;
let firstTap = null; // The span that a tap has selected, which the next tap extends.

function followDrag() {
  const native = getSelection();
  if (native.isCollapsed || !native.rangeCount || !box.contains(native.anchorNode)) return false;
  const { startContainer, startOffset, endContainer, endOffset } = native.getRangeAt(0);
  const [start, end] = [offsetOf(startContainer, startOffset), offsetOf(endContainer, endOffset)];
  if (start < end) selection.select([start, end]);
  return start < end;
}

/** The word under the pointer. The caret stands before or after the letter that was hit. */
function unitUnder({ clientX: x, clientY: y }) {
  const caret = caretAt(x, y);
  if (caret === null) return null;
  const before = Math.max(caret - 1, 0);
  const { left, right } = passage.boxOf([before, caret]);
  return selection.unitAt((x >= left && x <= right) || caret === passage.words.text.length ? before : caret);
}

function tap(unit) {
  const isSecond = firstTap !== null && firstTap === selection.span;
  selection.pick(unit, isSecond);
  firstTap = isSecond ? null : selection.span;
}

box.addEventListener("pointerdown", (event) => (isTouch = event.pointerType !== "mouse"));

// A tap comes as a click too, and scrolling does not.
box.addEventListener("mousedown", (event) => {
  if (event.button !== 0) return;
  getSelection().removeAllRanges(); // Else a drag that starts on it would carry the text away.
  if (event.altKey) selection.setExact(true);
  if (isTouch) event.preventDefault(); // Two quick taps would select one word, as a double click does.
  press = { unit: unitUnder(event), extend: event.shiftKey };
  passage.focus();
});

addEventListener("mouseup", () => {
  // `selectionchange` comes a moment late, and a quick key must not beat it.
  if (press?.unit && !followDrag()) {
    if (isTouch) tap(press.unit);
    else selection.pick(press.unit, press.extend);
  }
  press = null;
});

document.addEventListener("selectionchange", followDrag);
