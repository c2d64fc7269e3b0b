// Requests to the server. Labels go through an outbox, in order, until the server has committed them.
import { $, counted } from "./dom.js";
import { notice, trouble } from "./notices.js";

const SLOW_MS = 2_000;
const TIMEOUT_MS = 20_000;
const MAX_PAUSE_MS = 5_000;
const token = new URLSearchParams(location.search).get("token");

export const person = { annotator: "" };

/** The server will not take this request, however often it is sent. */
class Refused extends Error {}

export async function post(route, body = {}) {
  const slow = setTimeout(() => trouble(`${notSaved()}Waiting for the server…`), SLOW_MS);
  const { status, type, text } = await exchange(route, body).finally(() => clearTimeout(slow));
  const isAnswer = status === 200 && type.startsWith("application/json");
  // spanloop explains itself in plain text. Anything else is the page of a proxy or of a network's sign-in.
  if (!isAnswer && !type.startsWith("text/plain")) {
    throw new Error(`The server cannot be reached (HTTP ${status} from something in between).`);
  }
  if (!isAnswer && status !== 422) throw new Error(text);
  trouble();
  if (!isAnswer) throw new Refused(text);
  return JSON.parse(text);
}

async function exchange(route, body) {
  try {
    const response = await fetch(`api/${route}`, {
      method: "POST",
      headers: { Authorization: `Bearer ${token}`, "Content-Type": "application/json" },
      body: JSON.stringify({ ...person, ...body }),
      signal: AbortSignal.timeout(TIMEOUT_MS),
      keepalive: route === "leave",
    });
    return { status: response.status, type: response.headers.get("Content-Type") ?? "", text: await response.text() };
  } catch {
    throw new Error("The server does not answer.");
  }
}

/** Post until the server answers or refuses. Gives undefined once the reply is no longer `wanted`. */
export async function insist(route, makeBody, wanted = () => true) {
  for (let failures = 0; wanted(); failures++) {
    try {
      const reply = await post(route, makeBody());
      return wanted() ? reply : undefined;
    } catch (error) {
      if (error instanceof Refused) throw error;
      trouble(`${notSaved()}${error.message} Trying again; keep this page open.`);
      await new Promise((wake) => setTimeout(wake, Math.min(250 * 2 ** failures, MAX_PAUSE_MS)));
    }
  }
}

/** What is not saved yet. It survives a reload, and holds offsets but no text. */
export const outbox = JSON.parse(sessionStorage.getItem("outbox") ?? "[]");

/** By route: `extra()` adds to the body at the time of sending, and `then(reply, body)` gets the reply, and
 * `refused(body)` is called in its place if the server says no. */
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

function notSaved() {
  return unsaved().length ? `${counted(unsaved().length, "label")} not saved yet. ` : "";
}

export async function flush() {
  remember();
  if (sending) return;
  sending = true;
  while (outbox.length) {
    const { route, body } = outbox[0];
    let reply; // Stays undefined if the request is refused.
    try {
      reply = await insist(route, () => ({ ...body, ...routes[route].extra?.() }));
    } catch (refusal) {
      notice(`Not saved. ${refusal.message}`, "fault");
    }
    outbox.shift();
    remember();
    if (saves(route) && !unsaved().length) showSaved(reply ? "Saved" : "Not saved");
    if (reply === undefined) routes[route].refused?.(body);
    else routes[route].then(reply, body);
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
