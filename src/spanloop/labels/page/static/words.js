// Words of a text. A span is [start, end] in UTF-16 units, as in the DOM; the server counts code points.

const segmenter = (granularity) => new Intl.Segmenter(undefined, { granularity });
const [LETTERS, WORDS, SENTENCES] = ["grapheme", "word", "sentence"].map(segmenter);
// Word boundaries in these scripts are a dictionary's guess, and often wrong in names.
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}]/u;
const STOP = /[\s,.;:!?，。、；：！？،؛؟]/;
const DIGIT = /\p{Nd}/u;
const CURRENCY = /\p{Sc}/u;
const SIGN = /[-−–－+±]/;
const AMOUNT = /^\p{Sc}?\.?\p{Nd}/u;
// A dash after anything else joins words or gives a range, as in "COVID-19" and "3-5".
const BEFORE_NUMBER = /[\s\p{Ps}\p{Pi}\p{Sc}\p{Sm}"':;~，：]/u;
const STEM = 5; // Letters that two forms of a word share.

const spanOf = ({ index, segment }) => [index, index + segment.length];

export const toCodePoints = (text, span) => span.map((offset) => [...text.slice(0, offset)].length);

export function fromCodePoints(text, start, answer) {
  const offset = [...text].slice(0, start).join("").length;
  return [offset, offset + answer.length];
}

function stem(word) {
  const plain = word.toLowerCase().replace(/['’]s$/, "");
  return (plain.length > 3 ? plain.replace(/s$/, "") : plain).slice(0, STEM);
}

export class Words {
  constructor(text) {
    this.text = text;
    this.letters = LETTERS.segment(text);
    this.segments = WORDS.segment(text);
    this.spans = [];
    this.starts = new Set(); // Of words, with and without their signs.
    for (const word of this.segments) {
      if (!/[\p{L}\p{N}\p{So}]/u.test(word.segment)) continue;
      const span = this.withSigns(spanOf(word));
      this.spans.push(span);
      this.starts.add(word.index).add(span[0]);
    }
  }

  /** "$40", "-40", ".40" and "40%" mean more than "40". */
  withSigns([start, end]) {
    const { text } = this;
    // After a letter of a script without spaces, a dash may as well mark a range. There a drag selects exactly.
    const mayBegin = (i) => i === 0 || BEFORE_NUMBER.test(text[i - 1]) || (UNSPACED.test(text[i - 1]) && text[i] === "−");
    const isSign = (i) => SIGN.test(text.charAt(i)) && mayBegin(i);
    if (DIGIT.test(text[end - 1]) && /[%％‰٪]/.test(text.charAt(end))) end++;
    if (!AMOUNT.test(text.slice(start, start + 3))) return [start, end];
    if (text[start - 1] === "." && (mayBegin(start - 1) || isSign(start - 2))) start--;
    while (start > 0 && (isSign(start - 1) || CURRENCY.test(text[start - 1]))) start--;
    return [start, end];
  }

  /** The span grown to whole words, or with `exact` to whole letters, less stray spaces and stops. */
  snap([start, end], exact) {
    const { text } = this;
    const stray = (i) => (exact ? /\s/ : STOP).test(text[i]);
    const decimalPoint = (i) => text[i] === "." && /\d/.test(text[i + 1] ?? "");
    while (start < end && stray(start) && !decimalPoint(start)) start++;
    while (start < end && stray(end - 1)) end--;
    if (start >= end) return null;
    const unit = (i) => {
      const letter = this.letters.containing(i);
      return spanOf(exact || UNSPACED.test(letter.segment) ? letter : this.segments.containing(i));
    };
    const span = [unit(start)[0], unit(end - 1)[1]];
    return exact ? span : this.withSigns(span);
  }

  /** The word at this offset, or else the nearest. */
  at(offset) {
    const distance = ([start, end]) => Math.max(start - offset, offset - end + 1, 0);
    return this.spans.reduce((best, span) => (distance(span) < distance(best) ? span : best), this.spans[0]);
  }

  /** The word or letter after or before a span. */
  beside([start, end], forward, exact) {
    if (!exact) {
      return forward ? this.spans.find((s) => s[0] >= end) : this.spans.findLast((s) => s[1] <= start);
    }
    const letter = this.letters.containing(forward ? end : start - 1);
    return letter && (letter.segment.trim() ? spanOf(letter) : this.beside(spanOf(letter), forward, true));
  }

  /** Where typed text stands; where it begins a word, only there. Any white space matches any other. */
  find(typed) {
    const pattern = typed.trim().replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").replace(/\s+/g, "\\s+");
    if (!pattern) return [];
    const found = Array.from(this.text.matchAll(new RegExp(pattern, "giu")), (match) => [
      match.index,
      match.index + match[0].length,
    ]);
    const leading = found.filter(([start]) => this.starts.has(start));
    return leading.length && !UNSPACED.test(typed) ? leading : found;
  }

  /** The words shared with a question, and the first of them in each sentence, the best sentence first. */
  sharedWith(question, stopWords) {
    const wanted = Array.from(WORDS.segment(question))
      .filter(({ isWordLike, segment }) => isWordLike && !stopWords.has(segment.toLowerCase()))
      .filter(({ segment }) => segment.length > 1 || /\d/.test(segment));
    const places = new Map(wanted.map(({ segment }) => [stem(segment), []]));
    for (const span of this.spans) places.get(stem(this.text.slice(...span)))?.push(span);
    // Short words that stand everywhere are, as a rule, the stop words of another language.
    const common = Math.max(3, this.spans.length / 100);
    const telling = [...places]
      .filter(([word, spans]) => word.length > 3 || UNSPACED.test(word) || spans.length <= common)
      .map(([, spans]) => spans);
    const sentences = new Map();
    const segments = SENTENCES.segment(this.text);
    for (const spans of telling) {
      for (const [index, [first]] of Map.groupBy(spans, ([start]) => segments.containing(start).index)) {
        const sentence = sentences.get(index) ?? { span: first, weight: 0 };
        sentence.weight += Math.log(1 + this.spans.length / spans.length); // Rare words say more.
        if (first[0] < sentence.span[0]) sentence.span = first;
        sentences.set(index, sentence);
      }
    }
    const rarestFirst = telling.toSorted((a, b) => a.length - b.length).flat();
    return { spans: rarestFirst, sentences: [...sentences.values()].sort((a, b) => b.weight - a.weight) };
  }
}
