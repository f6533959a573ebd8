// A glossary as it is typed: on each line a term, then "=" or a tab, then its translation.

const LINE = /^\s*([^=＝\t]{0,199}[^=＝\s])\s*[=＝\t]\s*(\S.{0,199}?)\s*$/;

/** The entries, and the number of the first line that is none, or else 0. */
export function parseGlossary(text) {
  const lines = text.split("\n");
  const found = lines.map((line) => LINE.exec(line));
  return {
    entries: Object.fromEntries(found.filter(Boolean).map(([, term, wording]) => [term, wording])),
    badLine: 1 + lines.findIndex((line, at) => line.trim() && !found[at]),
  };
}

export const reversedGlossary = (text) =>
  text
    .split("\n")
    .map((line) => line.replace(LINE, "$2 = $1"))
    .join("\n");
