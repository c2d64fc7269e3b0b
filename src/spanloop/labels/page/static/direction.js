// Which way a text runs. `dir="auto"` goes by the first letter, and so misreads Arabic that begins with "COVID-19".

const SAMPLE = 5_000; // Characters.
const RIGHT_TO_LEFT = /[\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Syriac}\p{sc=Thaana}\p{sc=Nko}\p{sc=Adlam}]/u;

/** The direction of most of its words. */
export function directionOf(text) {
  const words = text.slice(0, SAMPLE).match(/\p{L}[\p{L}\p{M}]*/gu) ?? [];
  const leftward = words.filter((word) => RIGHT_TO_LEFT.test(word)).length;
  return leftward > 0 && 2 * leftward >= words.length ? "rtl" : "ltr";
}
