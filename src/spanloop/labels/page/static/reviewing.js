// The review view: the labels, the doubtful ones first. What is decided here overrides them.
import * as screen from "./card.js";
import { $, counted, element, userText } from "./dom.js";
import * as find from "./find.js";
import { holdKeys } from "./keys.js";
import { notice } from "./notices.js";
import { insist, routes, send } from "./server.js";
import { fromCodePoints } from "./words.js";

const SAID = { flag: "bad question", skip: "skipped" };
const AUDIT = "the audit's model";

let entries = [];
let place = 0;
// For undo: each question, with the token that its decision was sent with, or the correction that was removed.
let decisions = [];
let asked = 0; // Counts requests, so that a slow reply cannot undo a later choice.

export const view = {
  decide(said) {
    decisions.push({ question: said.question, token: said.token });
    notice();
    send("correct", { ...said, seen: entries[place].revision });
    open(place + 1);
  },
  commands: {
    undo() {
      if (!decisions.length) return notice("There is no decision left to undo since this page was loaded.");
      notice();
      const { question, token, removed } = decisions.pop();
      if (removed) send("reinstate", { question, correction: removed });
      else send("uncorrect", { question, token });
    },
    remove: removeCorrection,
    skip: () => move(place + 1),
    j: () => move(place + 1),
    k: () => move(place - 1),
  },
  enter() {
    $("undo").disabled = false;
    load(0);
  },
  leave() {
    asked++;
    entries = [];
  },
  forget() {
    decisions = [];
  },
};

function removeCorrection() {
  if (!screen.card || entries[place].status !== "corrected") return;
  const { id: question, labels, revision } = entries[place];
  const correction = labels.find(({ source }) => source === "review").id;
  decisions.push({ question, removed: correction });
  send("uncorrect", { question, seen: revision });
  screen.showNone("");
}

/** Ask until the server answers, or until the reviewer has asked for something else. */
function latest(route, body) {
  const own = ++asked;
  return insist(route, () => body, () => own === asked).catch((refusal) => notice(refusal.message, "fault"));
}

async function load(offset) {
  screen.showNone(""); // The card's place in the list is about to change.
  const listing = await latest("list", { search: $("search").value, offset });
  if (!listing) return;
  const kept = offset ? entries : [];
  entries = [...kept, ...listing.entries.filter(({ id }) => !kept.some((entry) => entry.id === id))];
  const hidden = listing.hidden ? `; ${listing.hidden} hidden until you or another person has answered` : "";
  $("counts").textContent = `${counted(listing.total, "question")}${hidden}.`;
  $("more").hidden = offset + listing.entries.length >= listing.total;
  $("list").replaceChildren(...entries.map(row));
  if (entries.length) open(kept.length);
  else screen.showNone("No labels to show");
}

/** Go to an entry at the reviewer's word. Their next keys are then for its question. */
function move(i) {
  document.activeElement.blur();
  open(i);
}

async function open(i) {
  place = Math.max(Math.min(i, entries.length - 1), 0);
  if (!entries.length) return;
  markPlace();
  screen.showNone("");
  const card = await latest("card", { question: entries[place].id });
  if (!card) return;
  const { labels, status, model_answer } = entries[place];
  const offered = labels.filter(({ kind }) => kind === "answer").map((label) => {
    return { ...(label.answers[0] ?? { text: "" }), note: author(label), by: "person", suggested: false };
  });
  if (model_answer) offered.push({ ...model_answer, note: AUDIT, by: "model", suggested: false });
  const review = labels.find(({ source }) => source === "review")?.answers[0];
  const span = review && fromCodePoints(card.context, review.start, review.text);
  $("remove").hidden = status !== "corrected";
  screen.show(card, { about: [badge(status), "Your decision overrides these labels"], offered, span });
}

/** Only the list scrolls. On a phone, `scrollIntoView` would move the card off the screen. */
function markPlace() {
  const [list, current] = [$("list"), $("list").children[place]];
  list.querySelector("[aria-current]")?.removeAttribute("aria-current");
  current.ariaCurrent = true;
  const [inView, box] = [list.getBoundingClientRect(), current.getBoundingClientRect()];
  if (box.top < inView.top) list.scrollTop += box.top - inView.top;
  else if (box.bottom > inView.bottom) list.scrollTop += box.bottom - inView.bottom;
}

function author({ annotator, source, suggested }) {
  return annotator + (source === "review" ? ", correction" : suggested ? ", suggestion" : "");
}

const badge = (status) => element("b", { className: `badge ${status.replace(" ", "-")}` }, status);

function line(who, text, inPlace = "no answer") {
  const said = text ? userText("bdi", text) : element("em", {}, inPlace);
  return element("small", {}, element("bdi", { className: "by" }, who), " ", said);
}

function row(entry, i) {
  const lines = entry.labels.map((label) => line(author(label), label.answers[0]?.text, SAID[label.kind]));
  if (entry.model_answer) lines.push(line(AUDIT, entry.model_answer.text));
  return element("button", { onclick: () => move(i) }, badge(entry.status), userText("span", entry.question), ...lines);
}

/** The entry keeps its place, so that the list does not move under the reviewer. */
function update(entry, reopen) {
  const i = entries.findIndex(({ id }) => id === entry.id);
  if (i < 0) return;
  entries[i] = entry;
  $("list").children[i].replaceWith(row(entry, i));
  if (!reopen && i !== place) return;
  if (find.isOpen()) holdKeys(); // The card closes the search, and its next letters must not become commands.
  open(i);
}

/** Someone else was quicker. Go back to the question, as it stands now. */
async function showRefused({ question, token }) {
  decisions = decisions.filter((one) => one.question !== question || one.token !== token);
  const entry = await insist("entry", () => ({ question })).catch(() => null);
  if (!entry || !entries.length) return;
  holdKeys();
  update(entry, true);
}

routes.correct = { then: (entry) => update(entry, false), refused: showRefused };
routes.uncorrect = { then: (entry) => update(entry, true), refused: showRefused };
routes.reinstate = routes.uncorrect;

$("more").onclick = () => {
  $("more").blur();
  load(entries.length);
};
$("searching").onsubmit = (event) => {
  event.preventDefault();
  $("search").blur();
  load(0);
};
$("search").oninput = () => $("search").value || load(0);
