// One question on the screen, and the commands that answer it. Labelling and reviewing both use it.
import * as clock from "./clock.js";
import { $, element, setUserText, userText } from "./dom.js";
import * as find from "./find.js";
import * as passage from "./passage.js";
import "./pointer.js";
import * as selection from "./selection.js";
import { fromCodePoints, toCodePoints } from "./words.js";

export const stopWords = new Set();
export let card = null;
let offers = [];
let view = null;

/** `decide(submission, span)` gets each label, and `commands` are the view's own. */
export function use(newView) {
  view = newView;
}

/** An offer is `{text, start, note, by, suggested}`: an answer by a "person" or a "model" that one key accepts. */
export function show(shown, { about, offered, span = null }) {
  card = shown;
  $("card").hidden = false;
  $("idle").hidden = true;
  setUserText($("question"), card.question);
  // The id of a question on a file begins with the file's name.
  const isNamed = !card.document || card.name.startsWith(card.document);
  $("id").textContent = isNamed ? card.name : `${card.document} · ${card.name}`;
  $("chosen").replaceChildren(...about);
  offers = offered.map((offer) => ({
    ...offer,
    span: offer.text ? fromCodePoints(card.context, offer.start, offer.text) : null,
  }));
  $("offers").replaceChildren(...offers.map(offerButton));
  $("same").hidden = !passage.show(card, stopWords);
  const placed = offers.filter((offer) => offer.span);
  for (const by of ["person", "model"]) {
    passage.paint(by, placed.filter((offer) => offer.by === by).map((offer) => offer.span));
  }
  const best = card.best_place;
  if (placed.length) passage.reveal(placed[0].span);
  else if (best) passage.reveal(fromCodePoints(card.context, best.start, best.text));
  find.close();
  selection.reset(span);
  passage.offerFocus();
  document.querySelector("main").scrollTop = 0; // On a phone the lists stand below the card.
  clock.restart();
}

export function showNone(title, ...text) {
  card = null;
  find.close();
  $("card").hidden = true;
  $("idle").hidden = !title;
  // A screen reader would read it out again at each poll.
  const said = element("span", {}, ...text);
  if ($("idle-title").textContent !== title) $("idle-title").textContent = title;
  if ($("idle-text").textContent !== said.textContent) $("idle-text").replaceChildren(said);
}

function offerButton(offer, i) {
  const text = offer.text ? userText("bdi", offer.text) : element("em", {}, "No answer");
  const properties = { className: `offer ${offer.by}`, title: offer.text, onclick: () => accept(i) };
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
  find: find.open,
  m: (event) => selection.goTo(passage.nextSentence(event.shiftKey ? -1 : 1)),
  escape: () => selection.reset(),
  pagedown: () => passage.scrollPage(1),
  pageup: () => passage.scrollPage(-1),
};

/** What a command does now, if anything. */
export function commandFor(name) {
  if (!view) return null;
  if (view.commands[name]) return view.commands[name];
  if (!card) return null;
  if (/^[1-9]$/.test(name)) return () => accept(name - 1);
  if (name.startsWith("arrow")) return (event) => selection.arrow(event.key, event.shiftKey);
  return commands[name];
}
