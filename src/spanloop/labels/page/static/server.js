// Requests to the server. Labels go through an outbox, in order, until the server has committed them.
import { $, counted, notice } from "./dom.js";

const TIMEOUT_MS = 20_000;
const MAX_PAUSE_MS = 5_000;
const token = new URLSearchParams(location.search).get("token");

export const person = { annotator: "" };

/** The server will not take this request, however often it is sent. */
class Refused extends Error {}

export async function post(route, body = {}) {
  const response = await fetch(`api/${route}`, {
    method: "POST",
    headers: { Authorization: `Bearer ${token}`, "Content-Type": "application/json" },
    body: JSON.stringify({ ...person, ...body }),
    signal: AbortSignal.timeout(TIMEOUT_MS),
    keepalive: route === "leave",
  }).catch(() => {
    throw new Error("The server does not answer.");
  });
  if (response.ok) return response.json();
  throw new (response.status === 422 ? Refused : Error)(await response.text());
}

/** What is not saved yet. It survives a reload, and holds offsets but no text. */
export const outbox = JSON.parse(sessionStorage.getItem("outbox") ?? "[]");

/** By route: `extra()` adds to the body at the time of sending, and `then(reply, body)` gets the reply. */
export const routes = {};

const saves = (route) => route !== "take" && route !== "leave";
let sending = false;

export function send(route, body = {}) {
  outbox.push({ route, body: { ...person, ...body } });
  flush();
}

function unsaved() {
  return outbox.filter(({ route }) => saves(route));
}

export async function flush() {
  remember();
  if (sending) return;
  sending = true;
  for (let failures = 0; outbox.length; ) {
    const { route, body } = outbox[0];
    let reply; // Stays undefined if the request is refused.
    try {
      reply = await post(route, { ...body, ...routes[route].extra?.() });
      if (failures) notice();
    } catch (error) {
      if (!(error instanceof Refused)) {
        const waiting = unsaved().length ? `${counted(unsaved().length, "label")} not saved yet. ` : "";
        notice(`${waiting}${error.message} Trying again; keep this page open.`, "fault");
        await new Promise((wake) => setTimeout(wake, Math.min(250 * 2 ** failures++, MAX_PAUSE_MS)));
        continue;
      }
      notice(`Not saved. ${error.message}`, "fault");
    }
    failures = 0;
    outbox.shift();
    remember();
    if (saves(route) && !unsaved().length) showSaved(reply ? "Saved" : "Not saved");
    if (reply !== undefined) routes[route].then(reply, body);
  }
  sending = false;
}

function remember() {
  sessionStorage.setItem("outbox", JSON.stringify(unsaved()));
  if (unsaved().length) showSaved("Saving…");
}

function showSaved(text) {
  Object.assign($("saved"), { textContent: text, className: text === "Saved" ? "done" : "" });
}

addEventListener("beforeunload", (event) => unsaved().length && event.preventDefault());
