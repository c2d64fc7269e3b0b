// The line over the header. Trouble with the connection covers any other notice for as long as it lasts.
import { $ } from "./dom.js";

let message = { text: "", kind: "info" };
let connection = "";

/** No text removes it. */
export function notice(text = "", kind = "info") {
  message = { text, kind };
  draw();
}

/** No text says that the server answers again. */
export function trouble(text = "") {
  connection = text;
  draw();
}

function draw() {
  const { text, kind } = connection ? { text: connection, kind: "fault" } : message;
  // A screen reader would read an unchanged text out again.
  if (text !== $("notice").textContent) $("notice").textContent = text;
  Object.assign($("notice"), { className: kind, hidden: !text });
}
