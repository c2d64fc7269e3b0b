import { directionOf } from "./direction.js";

export const $ = (id) => document.getElementById(id);

/** Strings among the children become text, never markup. */
export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** An element that holds a user's text, in that text's direction. */
export function userText(tag, text) {
  return element(tag, { dir: directionOf(text) }, text);
}

export function setUserText(target, text) {
  Object.assign(target, { textContent: text, dir: directionOf(text) });
}

/** The server puts commands and settings between backticks. */
export function withCode(text) {
  return text.split("`").map((part, i) => (i % 2 ? element("code", {}, part) : part));
}

export function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}
