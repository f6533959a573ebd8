// How a translation came about: the proposals, and the pictures of one sentence.

import { html, memoized } from "../shared/dom.js";
import { button, select } from "../shared/parts.js";
import { strategies } from "./languages.js";
import { alignmentPicture, networkPicture } from "./pictures.js";
import { change, update } from "./state.js";

const segmenter = new Intl.Segmenter(undefined, { granularity: "word" });
const segments = (text) => Array.from(segmenter.segment(text), (each) => each.segment);

const section = (title, note, ...content) =>
  html(
    "section",
    { class: "card stack", tabindex: -1 },
    html("header", {}, html("h2", {}, title), html("p", { class: "muted" }, note)),
    ...content,
  );

export const workings = memoized(({ request, reply }, served, source, target, at, candidate) => {
  const { candidates, sentences, networkStep: step } = reply.explain ?? {};
  if (!sentences?.length) return null;
  const sentence = sentences[at];
  const picked =
    candidate ?? Object.keys(candidates).findLast((name) => candidates[name] === reply.translatedText);
  const numbered = sentences.map((each, at) => [at, `${at + 1}. ${each.source.slice(0, 12).join(" ")}`]);
  return [
    section(
      "Proposals",
      "What each decoder and step says, marked where the answer differs. Pick one to see its alignment.",
      proposals(reply, request.target, picked),
    ),
    section(
      "Word alignment",
      "A dashed word is not in the training corpus.",
      sentences.length > 1 &&
        html(
          "label",
          { class: "check muted" },
          "Sentence",
          select(at, (at) => update({ sentence: Number(at) }), numbered, { id: "sentence" }),
        ),
      alignmentPicture(sentence, sentence.candidates[picked] ?? sentence.translation),
    ),
    section(
      "Confusion network",
      step
        ? "The decoders vote on each word, and the best path wins. ε is no word."
        : "How the decoders would vote on each word. ε is no word. This strategy does not use it.",
      sentence.network
        ? networkPicture(sentence.network)
        : noNetwork(reply, strategies(served, source, target)),
    ),
  ];
});

function proposals({ explain: { candidates, milliseconds }, translatedText }, language, picked) {
  const answerWords = new Set(segments(translatedText));
  const marked = (word) => (answerWords.has(word) ? word : html("mark", {}, word));
  const row = ([name, text]) =>
    html(
      "label",
      { key: name },
      html("input", {
        type: "radio",
        name: "candidate",
        checked: name === picked,
        onchange: () => update({ candidate: name }),
      }),
      html("b", {}, name),
      html("span", { class: "proposal", lang: language, dir: "auto" }, segments(text).map(marked)),
      html("span", { class: "muted" }, name in milliseconds && `${milliseconds[name].toFixed(1)} ms`),
    );
  return html(
    "div",
    { id: "candidates", role: "radiogroup", "aria-label": "Proposals" },
    Object.entries(candidates).map(row),
  );
}

function noNetwork(reply, names) {
  const other = names.findLast((name) => name.startsWith("cn-")) ?? names.find((name) => name === "pool");
  return html(
    "p",
    { class: "row" },
    html(
      "span",
      { class: "check" },
      "There is none: it takes the combiner, and several decoders' proposals.",
    ),
    other && other !== reply.strategy && button(`Try ${other}`, () => change({ strategy: other })),
  );
}
