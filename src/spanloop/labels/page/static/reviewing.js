// The review view: the labels, the doubtful ones first. What is decided here overrides them.
import * as screen from "./card.js";
import { $, counted, element, notice } from "./dom.js";
import { post, routes, send } from "./server.js";
import { fromCodePoints } from "./words.js";

const SAID = { flag: "bad question", skip: "skipped" };

let entries = [];
let place = 0;
let corrected = []; // For undo.
let asked = 0; // Counts requests, so that a slow reply cannot undo a later choice.

export const view = {
  decide(said) {
    corrected.push(entries[place]);
    send("correct", said);
    open(place + 1);
  },
  commands: {
    undo() {
      const entry = entries[place]?.status === "corrected" ? entries[place] : corrected.pop();
      if (entry) send("uncorrect", { question: entry.id });
    },
    skip: () => open(place + 1),
    j: () => open(place + 1),
    k: () => open(place - 1),
  },
  enter() {
    corrected = [];
    $("undo").disabled = false;
    load(0);
  },
  leave() {
    asked++;
    entries = [];
  },
};

async function latest(route, body) {
  const own = ++asked;
  const reply = await post(route, body).catch((error) => notice(error.message, "fault"));
  return own === asked ? reply : null;
}

async function load(offset) {
  const listing = await latest("list", { search: $("search").value, offset });
  if (!listing) return;
  const kept = offset ? entries : [];
  entries = [...kept, ...listing.entries.filter(({ id }) => !kept.some((entry) => entry.id === id))];
  const hidden = listing.hidden ? `; ${listing.hidden} hidden until you or another person has answered` : "";
  $("counts").textContent = `${counted(listing.total, "question")}${hidden}. J and K move.`;
  $("more").hidden = offset + listing.entries.length >= listing.total;
  $("list").replaceChildren(...entries.map(row));
  if (entries.length) open(kept.length);
  else screen.showNone("No labels to show");
}

async function open(i) {
  place = Math.max(Math.min(i, entries.length - 1), 0);
  if (!entries.length) return;
  const { id } = entries[place];
  $("list").querySelector("[aria-current]")?.removeAttribute("aria-current");
  Object.assign($("list").children[place], { ariaCurrent: true }).scrollIntoView({ block: "nearest" });
  screen.showNone("");
  const card = await latest("card", { question: id });
  if (!card) return;
  const { labels, status, model_answer } = entries[place];
  const offered = labels.filter(({ kind }) => kind === "answer").map((label) => {
    return { ...(label.answers[0] ?? { text: "" }), note: author(label), suggested: false };
  });
  if (model_answer) offered.push({ ...model_answer, note: "the model", suggested: false });
  const review = labels.find(({ source }) => source === "review")?.answers[0];
  const span = review && fromCodePoints(card.context, review.start, review.text);
  screen.show(card, { about: [badge(status), "Your decision overrides these labels"], offered, span });
}

function author({ annotator, source, suggested }) {
  return annotator + (source === "review" ? ", correction" : suggested ? ", suggestion" : "");
}

const badge = (status) => element("b", { className: `badge ${status.replace(" ", "-")}` }, status);

function row(entry, i) {
  const lines = entry.labels.map((label) => {
    const said = SAID[label.kind] ?? (label.answers.length ? null : "no answer");
    const text = said ? element("em", {}, said) : element("bdi", {}, label.answers[0].text);
    return element("small", {}, element("bdi", { className: "by" }, author(label)), " ", text);
  });
  if (entry.model_answer) {
    const text = entry.model_answer.text ? element("bdi", {}, entry.model_answer.text) : element("em", {}, "no answer");
    lines.push(element("small", {}, element("bdi", { className: "by" }, "the model"), " ", text));
  }
  const question = element("span", { dir: "auto" }, entry.question);
  return element("button", { onclick: () => open(i) }, badge(entry.status), question, ...lines);
}

/** The entry keeps its place, so that the list does not move under the reviewer. */
function update(entry, reopen) {
  const i = entries.findIndex(({ id }) => id === entry.id);
  if (i < 0) return;
  entries[i] = entry;
  $("list").children[i].replaceWith(row(entry, i));
  if (reopen || i === place) open(i);
}

routes.correct = { then: (entry) => update(entry, false) };
routes.uncorrect = { then: (entry) => update(entry, true) };

$("more").onclick = () => load(entries.length);
$("search").onchange = (event) => {
  event.target.blur();
  load(0);
};
