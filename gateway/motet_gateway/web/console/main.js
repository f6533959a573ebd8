// The console: state.js holds all that it knows, and `page` is all that it shows.

import { html } from "../shared/dom.js";
import { button, field, form, keyInput, link, masthead, problem, prose } from "../shared/parts.js";
import { listView } from "./list.js";
import { modelsView } from "./models.js";
import { planView } from "./plan.js";
import { reportView } from "./report.js";
import { reviewView } from "./review.js";
import { act, setKey, start, update } from "./state.js";

const VIEWS = {
  experiments: listView,
  new: planView,
  experiment: reportView,
  models: modelsView,
  review: reviewView,
};
const TABS = { Experiments: ["experiments", "new", "experiment"], Models: ["models"], Review: ["review"] };

function page(state) {
  const { key, view, name } = state;
  const tab = ([label, views]) =>
    html("a", { href: `#/${views[0]}`, "aria-current": views.includes(view) && "page" }, label);
  return [
    masthead(
      "Console",
      link("./", "Translate"),
      link("docs", "API"),
      key && button("Sign out", () => setKey(""), { class: "link" }),
    ),
    html(
      "main",
      { tabindex: -1 },
      key
        ? [
            html("nav", { class: "tabs", "aria-label": "Console" }, Object.entries(TABS).map(tab)),
            html("div", { key: `${view}/${name}`, class: "stack view", tabindex: -1 }, VIEWS[view](state)),
          ]
        : signIn(state),
    ),
    outcome(state),
    confirmation(state),
  ];
}

const signIn = ({ typedKey, refusal }) =>
  form(
    { class: "card stack" },
    () => setKey(typedKey.trim()),
    refusal && problem(refusal),
    html(
      "div",
      { class: "row" },
      field(
        "Admin key",
        keyInput(typedKey, (typedKey) => update({ typedKey })),
      ),
      button("Open", null, { class: "primary" }),
    ),
    html(
      "p",
      { class: "muted" },
      prose("It is the server's `MOTET_ADMIN_KEY`, and is kept until you close this tab."),
    ),
  );

/** What the last action did. It stays in view wherever the page is scrolled to. */
const outcome = ({ outcome }) =>
  html(
    "div",
    { id: "outcome", role: "status" },
    outcome &&
      html(
        "div",
        { class: outcome.hasFailed ? "card failed" : "card" },
        outcome.hasFailed ? problem(outcome.message) : html("p", {}, prose(outcome.message)),
        button("Close", () => update({ outcome: null }), { class: "link" }),
      ),
  );

function confirmation({ question }) {
  const close = () => update({ question: null });
  const after = (dialog) => (question ? dialog.open || dialog.showModal() : dialog.close());
  return html(
    "dialog",
    { class: "card", "aria-labelledby": "question", oncancel: close, after },
    question &&
      html(
        "div",
        { class: "stack" },
        html("p", { id: "question" }, question.text),
        html(
          "div",
          { class: "row" },
          button("Cancel", close),
          button(question.verb, () => act(question.action), { class: "primary", once: true }),
        ),
      ),
  );
}

start(page);
