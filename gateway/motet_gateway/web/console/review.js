// Recent corrections and answers with warnings, to accept into a memory, edit or reject.

import { capitalised } from "../shared/api.js";
import { html } from "../shared/dom.js";
import { withChanges, withWarnings } from "../shared/marks.js";
import { button, checkbox, field, form, memoryInput, prose, select, textarea } from "../shared/parts.js";
import { card, count, facts, heading, muted, when, withLoaded } from "./parts.js";
import { act, confirm, enter, REVIEW, update } from "./state.js";

const TITLES = { corrections: "Corrections", warnings: "Answers with warnings" };

export const reviewView = (state) => [
  heading("Review"),
  withLoaded(state, [REVIEW], (review) => [
    html("div", { class: "columns wide" }, settings(state, review), destination(state, review)),
    Object.keys(TITLES).map((kind) => queue(state, review, kind)),
  ]),
];

const isKept = ({ settings, keeps_corpus }, kind) =>
  settings[kind] || (kind === "corrections" && keeps_corpus);

function settings({ isBusy }, review) {
  function keep(kind, isOn) {
    const action = {
      method: "PUT",
      path: `${REVIEW}/settings`,
      body: { ...review.settings, [kind]: isOn },
      failed: "Nothing was changed.",
      done: () => `${TITLES[kind]} are ${isOn ? "now" : "no longer"} kept.`,
    };
    if (isOn) act(action);
    else
      confirm(
        `Stop keeping ${TITLES[kind].toLowerCase()}, and delete those that wait?`,
        "Stop keeping",
        action,
      );
  }
  const choice = (kind) =>
    checkbox(TITLES[kind], isKept(review, kind), (isOn) => (isBusy ? update({}) : keep(kind, isOn)), {
      disabled: kind === "corrections" && review.keeps_corpus,
    });
  return card(
    "Keep for review",
    html("div", { class: "row" }, Object.keys(TITLES).map(choice)),
    muted(
      `This stores your users' text: up to ${count(review.most_kept)} of each kind, for ${review.days_kept} days. `,
      "To take corrections, it also holds every translation and its source for a day. ",
      review.keeps_corpus && prose("This server runs with `--keep-corrections`."),
    ),
  );
}

function destination({ destination }, { keys }) {
  const set = (changes) => update({ destination: { ...destination, ...changes } });
  return card(
    "Accept into",
    html(
      "div",
      { class: "row" },
      field(
        "Memory",
        memoryInput(destination.memory, (memory) => set({ memory }), { size: 14 }),
      ),
      field(
        "Of the API key",
        select(destination.key, (key) => set({ key }), [["", "Callers without a key"], ...keys]),
      ),
    ),
    muted("The memory is made if need be. It serves that key's requests that name it."),
  );
}

/** Oldest first, so that an item that arrives moves none of the others. */
function queue(state, review, kind) {
  const { waiting, items } = review.queues[kind];
  return card(
    `${TITLES[kind]} (${count(waiting)})`,
    !waiting && muted(isKept(review, kind) ? "None is waiting." : "These are not being kept."),
    items.map((item) => itemForm(state, item)),
  );
}

function itemForm({ entries, destination, isBusy }, item) {
  const { id, time, pair, source, translation, correction, warnings } = item;
  const text = entries[id] ?? correction ?? translation;
  const path = `${REVIEW}/items/${id}`;
  const accept = () =>
    act({
      path: `${path}/accept`,
      body: { translation: text, memory: destination.memory, key: destination.key || null },
      failed: "It was not accepted.",
      done: () => `Added to the memory ${destination.memory}.`,
    });
  const reject = () =>
    act({ method: "DELETE", path, failed: "It was not rejected.", done: () => "Rejected." });
  return form(
    { key: id, class: "item stack" },
    accept,
    html(
      "div",
      { class: "text" },
      facts([
        ["Source", withWarnings(source, warnings, "source")],
        ["Served", translation && withWarnings(translation, warnings, "target")],
        ["Corrected", correction && (translation ? withChanges(translation, correction) : correction)],
        ...warnings.map((each) => ["Warning", capitalised(each.message)]),
      ]),
    ),
    field(
      "Translation to accept",
      textarea(text, (text) => enter({ [id]: text }), { required: true }),
    ),
    html(
      "div",
      { class: "row" },
      button("Accept", null, { class: "primary", busy: isBusy }),
      button("Reject", reject, { busy: isBusy }),
      muted(`${pair}, ${when(time)}`),
    ),
  );
}
