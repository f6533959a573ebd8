// How a translation came about: the proposals, and the pictures of one sentence.

import { byId, html, offer } from "./dom.js";
import { drawAlignment, drawNetwork } from "./pictures.js";

const ANSWER = "";
const segmenter = new Intl.Segmenter(undefined, { granularity: "word" });
const segments = (text) => Array.from(segmenter.segment(text), (each) => each.segment);

let explanation = null;
let picked = ANSWER;

byId("sentence").addEventListener("change", drawPictures);
byId("candidates").addEventListener("change", (event) => {
  picked = event.target.value;
  drawPictures();
});

export function showWorkings(reply, language) {
  explanation = reply?.explain?.sentences.length ? reply.explain : null;
  byId("workings").hidden = !explanation;
  if (!explanation) return;

  const { candidates, milliseconds, sentences } = explanation;
  if (!Object.hasOwn(candidates, picked)) picked = ANSWER;
  const answerWords = new Set(segments(reply.translatedText));
  const row = (name, text) => {
    const radio = html("input", { type: "radio", name: "candidate", value: name });
    radio.checked = name === picked;
    const words = segments(text).map((word) =>
      answerWords.has(word) ? word : html("mark", {}, word),
    );
    const time = name in milliseconds ? `${milliseconds[name].toFixed(1)} ms` : "";
    return html(
      "label",
      {},
      radio,
      html("b", {}, name || "The answer"),
      html("span", { class: "proposal", lang: language, dir: "auto" }, ...words),
      html("span", { class: "muted" }, time),
    );
  };
  byId("candidates").replaceChildren(
    ...Object.entries(candidates).map(([name, text]) => row(name, text)),
    row(ANSWER, reply.translatedText),
  );

  const label = (sentence, at) => `${at + 1}. ${sentence.source.slice(0, 12).join(" ")}`;
  offer(byId("sentence"), sentences.map((sentence, at) => [String(at), label(sentence, at)]));
  byId("sentence-choice").hidden = sentences.length < 2;
  drawPictures();
}

function drawPictures() {
  const sentence = explanation.sentences[byId("sentence").value];
  drawAlignment(byId("alignment"), sentence, sentence.candidates[picked] ?? sentence.translation);
  byId("network").hidden = !sentence.network;
  byId("no-network").hidden = Boolean(sentence.network);
  if (sentence.network) drawNetwork(byId("network"), sentence.network);
}
