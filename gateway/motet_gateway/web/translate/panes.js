// The choice of languages, the text and its translation.

import { capitalised } from "../shared/api.js";
import { html, memoized } from "../shared/dom.js";
import { withChanges, withWarnings } from "../shared/marks.js";
import {
  button,
  checkbox,
  field,
  form,
  memoryInput,
  percent,
  problem,
  select,
  textarea,
} from "../shared/parts.js";
import { AUTO, entry, sources, strategies, targets } from "./languages.js";
import {
  canSwap,
  change,
  copy,
  currentReply,
  saveEdit,
  sourceLanguage,
  startEditing,
  swap,
  translate,
  type,
  update,
} from "./state.js";

export function toolbar({ served, draft }) {
  const named = (code) => [code, entry(served, code).name];
  const from = [...sources(served).map((each) => named(each.code)), [AUTO, "Detect language"]];
  const into = targets(served, draft.source).map(named);
  const names = strategies(served, draft.source, draft.target);
  return html(
    "div",
    { class: "bar" },
    html(
      "div",
      { class: "direction" },
      select(draft.source, (source) => change({ source }), from, { "aria-label": "Source language" }),
      button("⇄", swap, { "aria-label": "Swap the languages", busy: !canSwap() }),
      select(draft.target, (target) => change({ target }), into, { "aria-label": "Target language" }),
    ),
    checkbox("Recogniser output", draft.speech, (speech) => change({ speech })),
    html(
      "label",
      { class: "check" },
      "Strategy",
      select(draft.strategy, (strategy) => change({ strategy }), names),
    ),
  );
}

/** The handlers of a field of the draft that is typed in, perhaps through an input method. */
export function typing(name) {
  const handle = (event) => type({ [name]: event.target.value }, event);
  return { oninput: handle, oncompositionend: handle };
}

const changes = memoized(withChanges);

export function sourcePane({ served, draft }) {
  const reply = currentReply();
  const [detected, heard] = [draft.source === AUTO && sourceLanguage(), reply?.explain?.speech];
  const steps = [...new Set(heard?.changes.map((each) => each.step))].join(", ");
  return html(
    "div",
    {},
    html(
      "div",
      { class: "marked" },
      // A textarea cannot hold marks, so they lie under it, on a copy of its text.
      html(
        "div",
        { dir: "auto", "aria-hidden": "true" },
        withWarnings(draft.text, reply?.warnings ?? [], "source"),
        "\n",
      ),
      textarea(draft.text, null, {
        id: "text",
        "aria-label": "Text to translate",
        placeholder: "Type or paste some text",
        spellcheck: "false",
        autofocus: true,
        onkeydown: (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && translate(),
        ...typing("text"),
      }),
    ),
    html(
      "footer",
      { id: "reading", class: "muted" },
      detected && html("span", {}, `Detected: ${entry(served, detected)?.name ?? detected}`),
      heard && html("span", { class: "text" }, "Read as: ", changes(draft.text, heard.text)),
      steps && html("span", {}, `Cleaned: ${steps}`),
    ),
  );
}

export function answerPane(state) {
  const { answer, draft, edit, failure, isSlow, note } = state;
  const [reply, isCurrent] = [answer?.reply, Boolean(currentReply())];
  const isAwaited = Boolean(draft.text.trim()) && !isCurrent && !failure && !state.keyEntry;
  const text = { dir: "auto", lang: answer?.request.target };
  return html(
    "div",
    { class: "answer", tabindex: -1, "aria-busy": String(isAwaited) },
    failure && problem(failure.message + (failure.mayPass ? " This page will try again." : "")),
    isSlow && !failure && html("p", { class: "muted" }, "Waiting for the server…"),
    edit
      ? editor(edit, text)
      : html(
          "div",
          { id: "translation", role: "status", "aria-label": "Translation", ...text },
          reply && withWarnings(reply.translatedText, reply.warnings, "target"),
        ),
    reply && [
      list(
        "warnings",
        [...new Set(reply.warnings.map((each) => each.message))].map((each) =>
          html("li", {}, capitalised(each)),
        ),
      ),
      list(
        "alternatives",
        (reply.alternatives ?? []).map((each) => html("li", text, each)),
      ),
    ],
    html(
      "footer",
      { class: "muted" },
      reply && facts(reply).map((parts) => parts && html("span", {}, parts)),
      html("span", { id: "note", "aria-live": "polite" }, note),
      reply &&
        !edit &&
        html(
          "span",
          { class: "actions" },
          button("Copy", () => copy(document.getElementById("translation")), { busy: !isCurrent }),
          button("Edit", startEditing, { busy: !isCurrent || !sourceLanguage() }),
        ),
    ),
  );
}

const list = (id, items) => items.length > 0 && html("ul", { id, "aria-label": capitalised(id) }, items);

function facts({ explain, degraded, memory, model }) {
  const { confidence, pivot } = explain ?? {};
  const remembered = { exact: "From your memory", near: "With help from your memory" }[memory?.match];
  return [
    remembered,
    confidence &&
      memory?.match !== "exact" && [
        html("meter", { value: confidence, "aria-hidden": "true" }),
        `Confidence ${percent(confidence)}`,
      ],
    pivot && `By way of: ${pivot}`,
    degraded.length && html("strong", {}, `Made without ${degraded.join(", ")}`),
    model,
  ];
}

function editor(edit, text) {
  const set = (changes) => update({ edit: { ...edit, ...changes } });
  const close = () => update({ edit: null });
  return form(
    {
      id: "editor",
      class: "stack",
      onkeydown: (event) => event.key === "Escape" && !event.isComposing && close(),
    },
    saveEdit,
    textarea(edit.text, (text) => set({ text }), {
      "aria-label": "Your translation",
      required: true,
      autofocus: true,
      ...text,
    }),
    html(
      "div",
      { class: "row" },
      field(
        "Memory",
        memoryInput(edit.memory, (memory) => set({ memory }), { size: 14 }),
      ),
      button("Save", null, { class: "primary", busy: edit.isSaving }),
      button("Cancel", close),
    ),
    edit.failure && problem(`It was not saved. ${edit.failure.message}`),
  );
}
