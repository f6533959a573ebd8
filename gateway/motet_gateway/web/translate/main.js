// The translate page: state.js holds all that it knows, and `page` is all that it shows.

import { html } from "../shared/dom.js";
import { button, field, form, keyInput, link, masthead, problem } from "../shared/parts.js";
import { answerPane, sourcePane, toolbar } from "./panes.js";
import { currentReply, setKey, start, update } from "./state.js";
import { tools } from "./tools.js";
import { workings } from "./workings.js";

function page(state) {
  const { served, draft, key, keyEntry, failure, answer } = state;
  const askForKey = () => update({ keyEntry: { text: "", reason: null } });
  return [
    masthead(
      "Several voices, one translation",
      button(key ? "Change key" : "Key", askForKey, { class: "link" }),
      link("experiments/ui/", "Console"),
      link("docs", "API"),
    ),
    html(
      "main",
      { tabindex: -1 },
      keyEntry && keyForm(state),
      !served && failure && html("div", { class: "card" }, problem(`${failure.message} Trying again…`)),
      served && [
        html(
          "section",
          { id: "translator", class: "card", "aria-label": "Translate" },
          toolbar(state),
          html("div", { class: "panes" }, sourcePane(state), answerPane(state)),
          tools(state),
        ),
        html(
          "div",
          { id: "workings", class: "stack", "aria-busy": String(!currentReply()) },
          answer && workings(answer, served, draft.source, draft.target, state.sentence, state.candidate),
        ),
      ],
    ),
  ];
}

function keyForm({ key, keyEntry }) {
  return form(
    { class: "card stack" },
    () => setKey(keyEntry.text.trim()),
    keyEntry.reason && problem(keyEntry.reason),
    html(
      "div",
      { class: "row" },
      field(
        "API key",
        keyInput(keyEntry.text, (text) => update({ keyEntry: { ...keyEntry, text } })),
      ),
      button("Use this key", null, { class: "primary" }),
      key && button("Sign out", () => setKey("")),
      button("Cancel", () => update({ keyEntry: null })),
    ),
    html("p", { class: "muted" }, "It is kept until you close this tab."),
  );
}

start(page);
