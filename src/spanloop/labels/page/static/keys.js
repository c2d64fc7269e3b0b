// Turn keys and buttons into commands, but only those that the person can have meant for the question.
import { commandFor } from "./card.js";
import * as find from "./find.js";
import * as passage from "./passage.js";

const KEYS = {
  enter: "submit",
  " ": "submit",
  n: "none",
  b: "flag",
  s: "skip",
  u: "undo",
  x: "exact",
  f: "find",
  "/": "find",
};
const STORING = ["submit", "none", "flag", "skip", "undo"];
const PAUSE_MS = 1_000;

let heldUntil = 0;

/** The question has changed unasked. Keys and clicks are meant for the last one until the person pauses. */
export function holdKeys() {
  heldUntil = performance.now() + PAUSE_MS;
}

/** On a keyboard without Latin letters, or with digits on Shift, a key counts by its place. */
function keyOf({ key, code }) {
  const place = /^(?:Key|Digit)(.)$/.exec(code)?.[1];
  return (/^[a-z/]/i.test(key) || !place ? key : place).toLowerCase();
}

/** Was a key that would store a label meant for the question? */
function isForQuestion({ target }, name) {
  if (name === "submit" && target.closest("button, a")) return false; // Someone has tabbed to it.
  return !target.closest("#entries"); // They have tabbed out of Review's search, and may still be typing.
}

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  if (event.target.matches("#name, #search") || find.takesKey(event)) return;
  const name = KEYS[keyOf(event)] ?? keyOf(event);
  if (performance.now() < heldUntil && name !== "tab") return holdKeys();
  const command = commandFor(name);
  if (!command) return;
  const stores = STORING.includes(name) || /^\d$/.test(name);
  if (stores && !isForQuestion(event, name)) return;
  event.preventDefault();
  // A key held down must not label a row of unread questions.
  if (!(stores && event.repeat)) command(event);
}

function onClick(event) {
  const button = event.target.closest("#card button, #idle button");
  if (!button) return;
  // A double click would answer the next question too, and one just after a change was aimed at the last.
  if (event.detail > 1 || performance.now() < heldUntil) return event.stopPropagation();
  find.close();
  passage.focus(); // Enter is to submit, and not to press this button again.
  if (button.dataset.command) commandFor(button.dataset.command)?.(event);
}

export function listen() {
  addEventListener("keydown", onKey);
  addEventListener("click", onClick, { capture: true });
}
