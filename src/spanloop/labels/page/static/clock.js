// Active seconds: the time between signs of life, while the page is in front.

const MAX_GAP_MS = 30_000; // A person can read this long without touching anything.

let total = 0;
let last = null;

function tick() {
  const now = performance.now();
  if (last !== null) total += Math.min(now - last, MAX_GAP_MS);
  last = document.hasFocus() && !document.hidden ? now : null;
}

export function restart() {
  tick();
  total = 0;
}

export function seconds() {
  tick();
  return Math.min(Math.round(total) / 1000, 86_400);
}

export function onActivity(listener) {
  for (const type of ["pointermove", "pointerdown", "keydown", "wheel", "focus"]) {
    addEventListener(type, listener, { passive: true });
  }
}

onActivity(tick);
addEventListener("blur", tick);
document.addEventListener("visibilitychange", tick);
