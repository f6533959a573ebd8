// The list of experiments.

import { html } from "../shared/dom.js";
import { addressOf, heading, muted, promotion, share, stateBadge, table, when, withLoaded } from "./parts.js";
import { LISTING } from "./state.js";

export const listView = (state) => [
  heading("Experiments", html("a", { href: "#/new" }, "Start an experiment")),
  html("div", { class: "card" }, withLoaded(state, [LISTING], list)),
];

function list({ experiments, verdicts, promotions }) {
  if (!experiments.length) return html("p", {}, "No experiments yet.");
  const columns = {
    Name: ({ name }) => html("a", { href: addressOf(name) }, name),
    Pair: ({ plan }) => [plan.pair ?? "every pair", muted(`${share(plan.traffic)} of users`)],
    State: (each) => [stateBadge(each), promotion(each, promotions[each.name])],
    Dates: ({ started, stopped }) => [
      muted(`From ${when(started)}`),
      stopped && muted(`to ${when(stopped)}`),
    ],
    Verdict: ({ name }) => verdicts[name],
  };
  return table("experiments", columns, experiments, (each) => each.salt);
}
