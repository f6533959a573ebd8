// What the console's views share.

import { html } from "../shared/dom.js";
import { button, field, input, problem } from "../shared/parts.js";
import { enter, load } from "./state.js";

export const count = (value) => value.toLocaleString();
export const share = (rate) => `${Number((100 * rate).toPrecision(3))}%`;
export const when = (time) =>
  new Date(1000 * time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
export const addressOf = (name) => `#/experiments/${encodeURIComponent(name)}`;
export const badge = (text, kind = "") => html("span", { class: `badge ${kind}` }, text);
export const muted = (...content) => html("p", { class: "muted" }, content);
export const heading = (title, ...more) => html("div", { class: "heading" }, html("h2", {}, title), more);

export const card = (title, ...content) =>
  html("section", { class: "card stack", tabindex: -1 }, html("h3", {}, title), ...content);

/** What `show` makes of the values at some paths. If one failed to load, there is only its error. */
export function withLoaded({ loaded }, paths, show) {
  const failed = paths.find((path) => loaded[path]?.failure);
  if (failed)
    return problem(
      loaded[failed].failure.message,
      button("Try again", () => load(failed)),
    );
  if (!paths.every((path) => loaded[path])) return muted("Loading…");
  return show(...paths.map((path) => loaded[path].value));
}

/** `columns` has each column's cell for a row, by its label. On a phone, each row is a block. */
export function table(id, columns, rows, keyOf) {
  const all = Object.entries(columns);
  const cells = (row) =>
    all.map(([label, cell]) => html("td", { "data-label": label }, html("div", {}, cell(row))));
  return html(
    "table",
    { id },
    html(
      "thead",
      {},
      html(
        "tr",
        {},
        all.map(([label]) => html("th", { scope: "col" }, label)),
      ),
    ),
    html(
      "tbody",
      {},
      rows.map((row) => html("tr", { key: keyOf(row) }, cells(row))),
    ),
  );
}

/** Labels with their values. Those without a value are left out. */
export const facts = (entries) =>
  html(
    "dl",
    {},
    entries.map(([label, value]) => value && html("div", {}, html("dt", {}, label), html("dd", {}, value))),
  );

export const stateBadge = ({ stopped }) => (stopped ? badge("stopped") : badge("running", "good"));
export const scope = ({ traffic, pair }) => `${share(traffic)} of ${pair ?? "every pair"}`;

/** `standing` is the listing's word on where the promotion holds. */
export const promotion = ({ promoted }, standing) =>
  promoted &&
  standing &&
  html(
    "p",
    { class: standing.pairs.length ? "in-force" : "muted" },
    `Arm ${promoted} promoted, ${standing.summary}`,
  );

const PERCENT = { type: "number", class: "percent", min: 0.01, max: 100, step: "any", required: true };
export const trafficField = (percent) =>
  field(
    "Traffic, % of users",
    input(percent, (percent) => enter({ percent }), PERCENT),
  );
