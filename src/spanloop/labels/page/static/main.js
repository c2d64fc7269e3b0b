// Ask for the name, and switch between the views.
import * as screen from "./card.js";
import { $, setUserText } from "./dom.js";
import * as keys from "./keys.js";
import { view as label } from "./labelling.js";
import { notice, trouble } from "./notices.js";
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
  for (const other of Object.keys(views)) $(`to-${other}`).ariaCurrent = other === name ? "page" : null;
  views[name]?.enter();
}

async function signIn(annotator) {
  switchTo("connecting"); // The form must not be there to type into when the first question comes.
  try {
    const hello = await post("hello", { annotator });
    person.annotator = hello.annotator;
    localStorage.setItem("annotator", hello.annotator);
    for (const word of hello.stop_words) screen.stopWords.add(word);
    setUserText($("who"), hello.annotator);
    setUserText($("campaign"), hello.campaign);
    document.title = `${hello.campaign} · spanloop`;
    $("name-fault").textContent = "";
    flush();
    switchTo("label");
  } catch (error) {
    trouble();
    switchTo("start");
    $("name-fault").textContent = error.message;
    $("name").focus();
  }
}

$("start").onsubmit = (event) => {
  event.preventDefault();
  signIn($("name").value);
};
$("who").onclick = () => {
  switchTo("start");
  label.forget();
  review.forget();
  $("name").focus();
  $("name").select();
};
$("to-label").onclick = () => switchTo("label");
$("to-review").onclick = () => switchTo("review");

keys.listen();

// If this request is lost, the lease runs out by itself.
addEventListener("pagehide", () => person.annotator && post("leave").catch(() => {}));

$("name").value = localStorage.getItem("annotator") ?? "";
if (!CSS.highlights || !Map.groupBy) {
  $("start").replaceChildren("This browser is too old for the page.");
} else if ($("name").value) {
  signIn($("name").value);
}
