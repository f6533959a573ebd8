// Marks on the words of a text: those that a warning is about, and those that an edit changed.

import { html } from "./dom.js";

const LETTER = "[[\\p{L}\\p{N}]--[\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}]]"; // of a spaced script
const IS_LETTER = new RegExp(`^${LETTER}$`, "v");
const TOKEN = new RegExp(`(${LETTER}+(?:['’]${LETTER}+)*|\\S)(\\s*)`, "gv");

/** `side` is `source` or `target`. */
export function withWarnings(text, warnings, side) {
  const named = warnings.filter((warning) => warning[side].trim());
  if (!named.length) return [text];
  const longestFirst = [...new Map(named.map((each) => [each[side], each])).values()].sort(
    (a, b) => b[side].length - a[side].length,
  );
  const any = new RegExp(longestFirst.map((each) => `(${patternOf(each[side])})`).join("|"), "giv");
  const parts = [];
  let end = 0;
  for (const found of text.matchAll(any)) {
    const { message } = longestFirst[found.slice(1).findIndex(Boolean)];
    parts.push(text.slice(end, found.index), html("mark", { class: "warning", title: message }, found[0]));
    end = found.index + found[0].length;
  }
  return [...parts, text.slice(end)];
}

/** A warning quotes words as the model read them: in lower case, and spaced in its own way. */
function patternOf(words) {
  const letters = [...words.replace(/\s/g, "")];
  const literal = (each) => ("'’".includes(each) ? "['’]" : `\\u{${each.codePointAt(0).toString(16)}}`);
  const before = IS_LETTER.test(letters[0]) ? `(?<!${LETTER})` : "";
  const after = IS_LETTER.test(letters.at(-1)) ? `(?!${LETTER})` : "";
  return before + letters.map(literal).join("\\s*") + after;
}

/** The new text, with what it lost struck out and what it gained underlined. Case is not marked. */
export function withChanges(before, after) {
  const [old, now] = [before, after].map((text) => [...text.matchAll(TOKEN)]);
  const runs = [];
  for (const [tag, at] of edits(...[old, now].map((all) => all.map(([, word]) => word.toLowerCase())))) {
    const [text] = (tag === "del" ? old : now)[at];
    if (runs.at(-1)?.tag === tag) runs.at(-1).text += text;
    else runs.push({ tag, text });
  }
  return runs.map(({ tag, text }) => {
    const words = text.trimEnd();
    return tag ? [html(tag, {}, words), text.slice(words.length)] : text;
  });
}

/** Myers's shortest edit script, as ["del", place in a], ["ins", place in b] or ["", place in b]. */
function edits(a, b) {
  // reached[d][i] is how far into `a` d edits get, of which i are deletions.
  const reached = [];
  const isInsertion = (d, i) => i === 0 || (i < d && reached[d - 1][i - 1] < reached[d - 1][i]);
  const start = (d, i) => (!d ? 0 : isInsertion(d, i) ? reached[d - 1][i] : reached[d - 1][i - 1] + 1);
  const diagonal = (d, i) => 2 * i - d;
  let [d, i] = [-1, -1];
  while (i < 0) {
    d++;
    const row = Int32Array.from({ length: d + 1 }, (_, i) => {
      let x = start(d, i);
      while (x < a.length && a[x] === b[x - diagonal(d, i)]) x++;
      return x;
    });
    reached.push(row);
    i = row.findIndex((x, i) => x === a.length && x - diagonal(d, i) === b.length);
  }
  const script = [];
  for (; d >= 0; d--) {
    const [first, k] = [start(d, i), diagonal(d, i)];
    for (let x = reached[d][i]; x > first; x--) script.push(["", x - 1 - k]);
    if (d && isInsertion(d, i)) script.push(["ins", first - 1 - k]);
    else if (d) {
      script.push(["del", first - 1]);
      i--;
    }
  }
  return script.reverse();
}
