// How a translation came about: the proposals, and the pictures of one sentence.

import { byId, html, offer } from "./dom.js";
import { drawAlignment, drawNetwork } from "./pictures.js";

const segmenter = new Intl.Segmenter(undefined, { granularity: "word" });
const segments = (text) => Array.from(segmenter.segment(text), (each) => each.segment);

let explanation = null;

byId("sentence").addEventListener("change", drawPictures);
byId("candidates").addEventListener("change", drawPictures);

export function showWorkings(reply, language) {
  explanation = reply?.explain?.sentences.length ? reply.explain : null;
  byId("workings").hidden = !explanation;
  if (!explanation) return;

  const { candidates, milliseconds, sentences } = explanation;
  const answer = Object.keys(candidates).findLast((name) => candidates[name] === reply.translatedText);
  const answerWords = new Set(segments(reply.translatedText));
  const row = ([name, text]) => {
    const radio = html("input", { type: "radio", name: "candidate", value: name });
    radio.checked = name === answer;
    const words = segments(text).map((word) =>
      answerWords.has(word) ? word : html("mark", {}, word),
    );
    const time = name in milliseconds ? `${milliseconds[name].toFixed(1)} ms` : "";
    return html(
      "label",
      {},
      radio,
      html("b", {}, name),
      html("span", { class: "proposal", lang: language, dir: "auto" }, ...words),
      html("span", { class: "muted" }, time),
    );
  };
  byId("candidates").replaceChildren(...Object.entries(candidates).map(row));

  const label = (sentence, at) => `${at + 1}. ${sentence.source.slice(0, 12).join(" ")}`;
  offer(byId("sentence"), sentences.map((sentence, at) => [String(at), label(sentence, at)]));
  byId("sentence-choice").hidden = sentences.length < 2;
  drawPictures();
}

function drawPictures() {
  const sentence = explanation.sentences[byId("sentence").value];
  const picked = byId("candidates").querySelector(":checked")?.value;
  drawAlignment(byId("alignment"), sentence, sentence.candidates[picked] ?? sentence.translation);
  byId("network").hidden = !sentence.network;
  byId("no-network").hidden = Boolean(sentence.network);
  if (sentence.network) drawNetwork(byId("network"), sentence.network);
}
