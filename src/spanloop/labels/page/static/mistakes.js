// Lay the texts on the page of mistakes out in their own direction.
import { directionOf } from "./direction.js";

for (const text of document.querySelectorAll("[dir=auto]")) text.dir = directionOf(text.textContent);
