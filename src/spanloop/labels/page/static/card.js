// One question on the screen, and the keys that answer it. Labelling and reviewing both use it.
import * as clock from "./clock.js";
import { $, element } from "./dom.js";
import * as passage from "./passage.js";
import * as selection from "./selection.js";
import { fromCodePoints, toCodePoints } from "./words.js";

const KEYS = { enter: "submit", " ": "submit", n: "none", b: "flag", s: "skip", u: "undo", x: "exact" };
const FINAL = ["submit", "none", "flag", "skip", "undo"];

export const stopWords = new Set();
export let card = null;
let offers = [];
let view = null;

/** `decide(submission, span)` gets each label, and `commands` are the view's own. */
export function use(newView) {
  view = newView;
}

/** An offer is `{text, start, note, suggested}`: an answer that one key accepts. */
export function show(shown, { about, offered, span = null }) {
  card = shown;
  $("card").hidden = false;
  $("idle").hidden = true;
  $("question").textContent = card.question;
  $("id").textContent = card.name;
  $("chosen").replaceChildren(...about);
  offers = offered.map((offer) => ({
    ...offer,
    span: offer.text ? fromCodePoints(card.context, offer.start, offer.text) : null,
  }));
  $("offers").replaceChildren(...offers.map(offerButton));
  $("same").hidden = !passage.show(card, stopWords);
  const spans = offers.map((offer) => offer.span).filter(Boolean);
  passage.paint("offered", spans);
  if (spans.length) passage.reveal(spans[0]);
  selection.reset(span);
  clock.restart();
}

export function showNone(title, ...text) {
  card = null;
  $("card").hidden = true;
  $("idle").hidden = !title;
  $("idle-title").textContent = title;
  $("idle-text").replaceChildren(...text);
}

function offerButton(offer, i) {
  const text = offer.text ? element("bdi", {}, offer.text) : element("em", {}, "No answer");
  const properties = { className: "offer", onclick: () => accept(i) };
  return element("button", properties, element("kbd", {}, i + 1), text, element("small", {}, offer.note));
}

function decide(kind, span = null, suggested = false) {
  if (!card) return;
  // `randomUUID` exists only on HTTPS and localhost.
  const token = crypto.getRandomValues(new Uint32Array(4)).join("-");
  const said = { token, question: card.id, key: card.key, kind, suggested, seconds: clock.seconds() };
  view.decide({ ...said, span: span && toCodePoints(card.context, span) }, span);
}

function accept(i) {
  if (offers[i]) decide("answer", offers[i].span, offers[i].suggested);
}

const commands = {
  submit: () => selection.span && decide("answer", selection.span),
  none: () => decide("answer"),
  flag: () => decide("flag"),
  skip: () => decide("skip"),
  exact: selection.toggleExact,
  f: selection.openFind,
  "/": selection.openFind,
  m: (event) => selection.goTo(passage.nextSentence(event.shiftKey ? -1 : 1)),
  escape: () => selection.reset(),
  pagedown: () => passage.scrollPage(1),
  pageup: () => passage.scrollPage(-1),
};

/** On a keyboard without Latin letters, or with digits on Shift, a key counts by its place. */
function keyOf({ key, code }) {
  const place = /^(?:Key|Digit)(.)$/.exec(code)?.[1];
  return (/^[a-z/]/i.test(key) || !place ? key : place).toLowerCase();
}

function commandFor(name) {
  if (view.commands[name]) return view.commands[name];
  if (!card) return null;
  if (/^[1-9]$/.test(name)) return () => accept(name - 1);
  if (name.startsWith("arrow")) return (event) => selection.arrow(event.key, event.shiftKey);
  return commands[name];
}

addEventListener("keydown", (event) => {
  if (!view || event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  if (event.target === $("find") ? selection.findKey(event) : event.target.matches("input")) return;
  const name = KEYS[keyOf(event)] ?? keyOf(event);
  if (name === "submit" && event.target.matches("button")) return; // Someone has tabbed to it.
  const command = commandFor(name);
  if (!command) return;
  event.preventDefault();
  // A key held down must not label a row of unread questions.
  if (!(event.repeat && (FINAL.includes(name) || /^\d$/.test(name)))) command(event);
});

addEventListener(
  "click",
  (event) => {
    const button = event.target.closest("button");
    if (!button || !view) return;
    if (event.detail) button.blur(); // Enter is to submit, and not to press this button again.
    if (event.detail > 1) return event.stopPropagation(); // A double click would answer the next question too.
    if (button.dataset.command) commandFor(button.dataset.command)?.(event);
  },
  { capture: true },
);
