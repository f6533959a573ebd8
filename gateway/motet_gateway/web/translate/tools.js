// The glossary, the memory and the file upload, of which one at a time is open.

import { html } from "../shared/dom.js";
import { button, field, problem, select, textarea } from "../shared/parts.js";
import { parseGlossary } from "./glossary.js";
import { typing } from "./panes.js";
import { change, openTool, upload } from "./state.js";

const MOST_WARNINGS = 5;

export function tools(state) {
  const { draft, tool } = state;
  const terms = Object.keys(parseGlossary(draft.glossary).entries).length;
  const all = {
    glossary: [terms ? `Glossary (${terms})` : "Glossary", glossary],
    memory: [draft.memory ? `Memory: ${draft.memory}` : "Memory", memory],
    file: ["Translate a file", file],
  };
  const toggle = ([name, [label]]) =>
    button(label, () => openTool(name === tool ? null : name), {
      class: "link",
      "aria-expanded": String(name === tool),
    });
  return html(
    "div",
    { class: "tools stack" },
    html("div", { class: "row" }, Object.entries(all).map(toggle)),
    tool && html("div", { key: tool, class: "stack" }, all[tool][1](state)),
  );
}

function glossary({ draft }) {
  const { badLine } = parseGlossary(draft.glossary);
  const attributes = { placeholder: "故宫 = the Palace Museum", spellcheck: "false", maxlength: 200_000 };
  return [
    field(
      "Terms to translate your way, one on each line",
      textarea(draft.glossary, null, { ...attributes, ...typing("glossary") }),
    ),
    badLine &&
      html(
        "p",
        { class: "muted" },
        `Line ${badLine} is not used yet: write term = translation, each of up to 200 characters.`,
      ),
  ];
}

function memory({ draft, memories }) {
  const listed = Array.isArray(memories) ? memories : [];
  const labels = new Map([
    [draft.memory, draft.memory],
    ["", "None"],
  ]);
  for (const { name, size } of listed) labels.set(name, `${name} (${size.toLocaleString()})`);
  return [
    html(
      "div",
      { class: "row" },
      field(
        "Translate with",
        select(draft.memory, (memory) => change({ memory }), [...labels].sort()),
      ),
    ),
    memories?.message && problem(memories.message),
    html("p", { class: "muted" }, "A memory holds your own translations. Edit a translation to add to one."),
  ];
}

function file({ served, file }) {
  function onchange({ target }) {
    if (target.files.length) upload(target.files[0]);
    target.value = ""; // so that the same file can be chosen again
  }
  return [
    field(
      `With the choices above, from ${served.suffixes.join(" ")}`,
      html("input", { type: "file", accept: served.suffixes.join(), onchange }),
    ),
    file?.failure && problem(`${file.name} was not translated. ${file.failure.message}`),
    html(
      "p",
      { "aria-live": "polite" },
      file && !file.failure && !file.url && `Translating ${file.name}…`,
      file?.url && html("a", { href: file.url, download: "" }, `Download the translation of ${file.name}`),
    ),
    file?.warnings?.slice(0, MOST_WARNINGS).map((each) => html("p", { class: "muted" }, each.message)),
  ];
}
