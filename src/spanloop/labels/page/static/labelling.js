// The labelling view. The next question shows at once, while the last label is still on its way.
import * as screen from "./card.js";
import { onActivity } from "./clock.js";
import { $, element, setUserText, userText, withCode } from "./dom.js";
import { holdKeys } from "./keys.js";
import { notice } from "./notices.js";
import { outbox, routes, send } from "./server.js";

const RENEW_MS = 20_000; // Only while the person is there, so that an abandoned question returns.
const POLL_MS = 2_000;
const UNRANKED = {
  test: "Test question: drawn at random, it measures the model",
  probe: "Test question: drawn at random from new data",
  context: "Chosen to cover more passages",
};

let active = false;
let hand = []; // The cards that are leased to this person.
let turn = null;
let heard = 0;
let done = []; // For undo: each question, and the span that was given.
let undone = null;
let wished = null; // Another question of the passage, which the person has asked for.

export const view = {
  decide(said, span) {
    done.push({ question: said.question, span });
    hand = hand.filter(({ id }) => id !== said.question);
    if (!outbox.length) notice();
    send("submit", said);
    display();
  },
  commands: {
    undo() {
      if (!done.length) return;
      undone = done.pop();
      hand = [];
      if (!outbox.length) notice();
      display();
      send("undo", { question: undone.question });
    },
  },
  enter() {
    active = true;
    ask();
  },
  leave() {
    active = false;
    hand = [];
    wished = null;
    send("leave");
  },
  forget() {
    done = [];
  },
};

function ask() {
  if (active && !outbox.length) send("take");
}

function receive(reply) {
  heard = Date.now();
  if (reply.notice) notice(reply.notice);
  if (!active || outbox.some(({ route, body }) => route === "undo" || body.wish)) return;
  turn = reply;
  const answered = outbox.map(({ body }) => body.question);
  hand = turn.cards.filter(({ id }) => !answered.includes(id));
  const resumed = undone && undone.question === hand[0]?.id;
  if (undone && !resumed) notice("Your label is taken back, but the question is no longer open to you.");
  if (wished && wished !== hand[0]?.id) notice("That question has gone to someone else.");
  if (screen.card && screen.card.id !== hand[0]?.id) {
    holdKeys();
    // Without a next question, the idle text gives the reason.
    if (hand.length) notice("The question that you had open has gone to someone else.");
  }
  display(resumed ? undone.span : null);
  undone = wished = null;
  showProgress(turn.progress);
  setUserText($("instructions"), turn.instructions);
  $("team").hidden = !turn.instructions;
  if (!hand.length && turn.idle && !answered.some(Boolean)) {
    screen.showNone(turn.idle[0], ...withCode(turn.idle[1]));
  }
}

function display(span = null) {
  for (const button of document.querySelectorAll("[data-command=undo]")) button.disabled = !done.length;
  const [card] = hand;
  showPassageQuestions(card);
  if (!card) return screen.showNone("");
  if (card.id === screen.card?.id && card.key === screen.card.key) return;
  // No percentage is shown: some models that suggest have no real probability to give.
  const offered = card.suggestions.map(({ text, start }) => {
    return { text, start, note: "suggestion", by: "model", suggested: true };
  });
  screen.show(card, { about: informativeness(card), offered, span });
}

/** List the passage's open questions, so that the person reads it once with all of them in mind. */
function showPassageQuestions(card) {
  const answered = outbox.filter(({ route }) => route === "submit").map(({ body }) => body.question);
  const questions = (turn?.on_passage ?? []).filter(([id]) => !answered.includes(id));
  const others = questions.some(([id]) => id === card?.id) ? questions.filter(([id]) => id !== card.id) : [];
  $("also").hidden = !others.length;
  // A button that is replaced would lose the focus.
  const listed = others.map(([id]) => id).join();
  if ($("also-list").dataset.listed === listed) return;
  $("also-list").dataset.listed = listed;
  $("also-list").replaceChildren(
    ...others.map(([id, question]) => {
      return element("li", {}, Object.assign(userText("button", question), { onclick: () => goTo(id) }));
    }),
  );
}

function goTo(question) {
  wished = question;
  hand = [];
  display();
  send("take", { wish: question });
}

function informativeness({ chosen, rank, batch_size: size }) {
  if (rank === null) return [UNRANKED[chosen] ?? "Drawn at random"];
  const meter = element("meter", { max: size, value: size - rank + 1, ariaHidden: true });
  return [meter, `Informative: rank ${rank} of ${size} in its batch`];
}

function showProgress(batch) {
  $("batch").hidden = !batch;
  if (!batch) return;
  const name = { train: `Round ${batch.round}`, test: "Test set", probe: "New data" }[batch.role];
  Object.assign($("bar"), { max: batch.size, value: batch.done });
  $("progress").replaceChildren(element("span", {}, `${name}: `), `${batch.done} of ${batch.size}`);
}

/** A question whose label is waiting to be sent is still this person's. */
function extra() {
  const waiting = outbox.slice(1).find(({ route }) => route === "submit");
  return { showing: waiting?.body.question ?? wished ?? hand[0]?.id };
}

Object.assign(routes, {
  take: { extra, then: receive },
  submit: { extra, then: receive },
  undo: { then: receive },
  leave: { then: ask },
});

onActivity(() => Date.now() - heard > RENEW_MS && ask());
setInterval(() => !screen.card && !document.hidden && ask(), POLL_MS);
