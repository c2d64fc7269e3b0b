// The passage's text in the document: one text node a page, and the offsets into them.
// No element stands inside a page, since it would break the joining of Arabic letters.
import { $, element, setUserText } from "./dom.js";

const PAGE_BREAK = "\f";
const box = $("passage");

let pages = []; // Each `{node, start}`.

export function draw(text) {
  const texts = text.split(PAGE_BREAK);
  const count = texts.findLastIndex((page) => page.trim()) + 1; // A PDF's text often ends with a break.
  setUserText(box, text);
  box.replaceChildren();
  pages = [];
  let start = 0;
  for (const [i, pageText] of texts.entries()) {
    // The break itself stays in the text, so that offsets are counted with it.
    if (i > 0) box.append(element("span", { hidden: true }, PAGE_BREAK));
    if (texts.length > 1 && i < count) box.append(rule(`Page ${i + 1} of ${count}`));
    pages.push({ node: box.appendChild(new Text(pageText)), start });
    start += pageText.length + 1;
  }
}

/** The style sheet shows its label, which is thus no part of the text. */
function rule(label) {
  return element("div", { role: "separator", ariaLabel: label, className: "page-rule", dir: "ltr" });
}

function pointAt(offset) {
  const { node, start } = pages.findLast((page) => page.start <= offset);
  return [node, Math.min(offset - start, node.length)];
}

export function rangeOf([start, end]) {
  const range = new Range();
  range.setStart(...pointAt(start));
  range.setEnd(...pointAt(end));
  return range;
}

/** The offset of a point in the document. One outside the passage counts as its nearer end. */
export function offsetOf(node, at) {
  const before = new Range();
  before.selectNodeContents(box);
  const side = before.comparePoint(node, at);
  if (side < 0) return 0;
  if (side === 0) before.setEnd(node, at);
  return before.toString().length;
}

/** The offset between two letters that is nearest to a place on the screen. */
export function caretAt(x, y) {
  const caret = document.caretPositionFromPoint?.(x, y);
  if (caret) return offsetOf(caret.offsetNode, caret.offset);
  const range = document.caretRangeFromPoint?.(x, y); // Safari's older form.
  return range ? offsetOf(range.startContainer, range.startOffset) : null;
}
