// Ask for the name, and switch between the views.
import * as screen from "./card.js";
import { $, notice } from "./dom.js";
import { view as label } from "./labelling.js";
import { view as review } from "./reviewing.js";
import { flush, person, post } from "./server.js";

const views = { label, review };

function switchTo(name) {
  const before = document.body.dataset.view;
  if (name === before) return;
  views[before]?.leave();
  notice();
  screen.showNone("");
  screen.use(views[name]);
  document.body.dataset.view = name;
  views[name]?.enter();
}

async function signIn(annotator) {
  try {
    const hello = await post("hello", { annotator });
    person.annotator = hello.annotator;
    localStorage.setItem("annotator", hello.annotator);
    for (const word of hello.stop_words) screen.stopWords.add(word);
    $("who").textContent = hello.annotator;
    $("campaign").textContent = hello.campaign;
    document.title = `${hello.campaign} · spanloop`;
    $("name").blur();
    flush();
    switchTo("label");
  } catch (error) {
    $("name-fault").textContent = error.message;
  }
}

$("start").onsubmit = (event) => {
  event.preventDefault();
  signIn($("name").value);
};
$("who").onclick = () => {
  switchTo("start");
  label.forget();
  $("name").select();
};
$("to-label").onclick = () => switchTo("label");
$("to-review").onclick = () => switchTo("review");

// If this request is lost, the lease runs out by itself.
addEventListener("pagehide", () => person.annotator && post("leave").catch(() => {}));

$("name").value = localStorage.getItem("annotator") ?? "";
if (!CSS.highlights || !Map.groupBy) {
  $("start").replaceChildren("This browser is too old for the page.");
} else if ($("name").value) {
  signIn($("name").value);
}
