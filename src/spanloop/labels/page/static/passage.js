// The passage on the screen: its highlights, its scrolling and the marks beside it.
import { $, element } from "./dom.js";
import * as pages from "./pages.js";
import { Words } from "./words.js";

const MAX_SENTENCES = 12;
const MAX_SHARED = 300; // Each highlight slows the painting of a long passage.
const TOP_MARGIN = 24; // Pixels that a page's number may cover.
const LAYERS = ["shared", "model", "person", "found", "answer"];
const [box, scroller] = [$("passage"), $("scroller")];

export let words = new Words("");
let sentences = [];
let visited = -1;

export const boxOf = (span) => pages.rangeOf(span).getClientRects()[0] ?? box.getBoundingClientRect();
export const rightToLeft = () => box.matches(":dir(rtl)");

export function paint(name, spans) {
  const highlight = new Highlight();
  for (const span of spans) highlight.add(pages.rangeOf(span));
  highlight.priority = LAYERS.indexOf(name);
  CSS.highlights.set(name, highlight);
}

/** Returns whether the passage is the one that was shown before, which keeps its place. */
export function show({ context, question }, stopWords) {
  const same = context === words.text;
  if (!same) {
    words = new Words(context);
    pages.draw(context);
    scroller.scrollTop = 0;
  }
  const shared = words.sharedWith(question, stopWords);
  paint("shared", shared.spans.slice(0, MAX_SHARED));
  sentences = shared.sentences.slice(0, MAX_SENTENCES);
  visited = -1;
  drawRail();
  return same;
}

export function focus() {
  scroller.focus({ preventScroll: true });
}

/** Take the focus, unless the person may be typing: their letters would become commands. */
export function offerFocus() {
  if (!document.activeElement.closest("input, #entries")) focus();
}

function readableTop() {
  return scroller.getBoundingClientRect().top + (scroller.scrollTop ? TOP_MARGIN : 0);
}

export function reveal(span) {
  const [place, view] = [boxOf(span), scroller.getBoundingClientRect()];
  if (place.top < readableTop() || place.bottom > view.bottom - 40) {
    scroller.scrollTop += place.top - view.top - view.height / 3;
  }
}

export function scrollPage(direction) {
  scroller.scrollTop += direction * scroller.clientHeight * 0.85;
}

export function firstInView() {
  const top = readableTop();
  let [low, high] = [0, words.spans.length - 1]; // Measuring every word of a long passage would take seconds.
  while (low < high) {
    const middle = Math.floor((low + high) / 2);
    if (boxOf(words.spans[middle]).top >= top) high = middle;
    else low = middle + 1;
  }
  return words.spans[low];
}

/** The word above or below this one. */
export function across(span, down) {
  const from = boxOf(span);
  const beyond = words.spans.filter((other) => (down ? other[0] >= span[1] : other[1] <= span[0]));
  let best;
  for (const other of down ? beyond : beyond.reverse()) {
    const { top, left } = boxOf(other);
    if (Math.abs(top - from.top) < from.height / 2) continue;
    if (best && Math.abs(top - best.top) > from.height / 2) break;
    const distance = Math.abs(left - from.left);
    if (!best || distance < best.distance) best = { span: other, top, distance };
  }
  return best?.span;
}

/** A word of the next best sentence, or of the one before. */
export function nextSentence(step) {
  visited = (Math.max(visited + step, -1) + sentences.length) % sentences.length;
  return sentences[visited]?.span;
}

/** Marks beside a long passage show where the question's words gather. */
function drawRail() {
  const origin = scroller.getBoundingClientRect().top - scroller.scrollTop;
  const long = scroller.scrollHeight > scroller.clientHeight;
  const marks = (long ? sentences : []).map(({ span, weight }) => {
    const mark = element("i", { onclick: () => reveal(span) });
    mark.style.top = `${(100 * (boxOf(span).top - origin)) / scroller.scrollHeight}%`;
    mark.style.width = `${30 + (70 * weight) / sentences[0].weight}%`;
    return mark;
  });
  $("rail").replaceChildren(...marks);
}

new ResizeObserver(drawRail).observe(scroller);
