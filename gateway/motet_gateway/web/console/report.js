// One experiment: its verdict, its arms, and what can be done with it.

import { html } from "../shared/dom.js";
import { button, form } from "../shared/parts.js";
import { intervalCharts, tradeoffChart } from "./charts.js";
import {
  badge,
  card,
  count,
  facts,
  heading,
  muted,
  promotion,
  scope,
  share,
  stateBadge,
  trafficField,
  when,
  withLoaded,
} from "./parts.js";
import { act, confirm, enter, exactPath, LISTING, reportPath } from "./state.js";
import { voting } from "./voting.js";

const rate = (value) => typeof value === "number" && share(value);

const FIGURES = {
  Model: (arm) => arm.model,
  Strategy: (arm) => arm.strategy ?? "the one in force",
  Users: (arm) => !arm.shadow && count(arm.users),
  Requests: (arm) => count(arm.requests),
  "Without a user": (arm) => arm.anonymous && count(arm.anonymous),
  "p50 ms": (arm) => arm.latency_ms?.p50.toFixed(1),
  "p95 ms": (arm) => arm.latency_ms?.p95.toFixed(1),
  "p99 ms": (arm) => arm.latency_ms?.p99.toFixed(1),
  Degraded: (arm) => rate(arm.degraded_rate),
  Errors: (arm) => rate(arm.error_rate),
  Warnings: (arm) => rate(arm.warning_rate),
  "Gave feedback": (arm) => !arm.shadow && count(arm.feedback_users),
  "Mean feedback": (arm) => arm.mean_feedback?.toFixed(3),
  Disagreement: (arm) => rate(arm.disagreement_rate),
  "Left out": (arm) => arm.shadow && count(arm.dropped),
};

export function reportView(state) {
  const experiment = state.loaded[reportPath(state.name)]?.value?.experiment;
  return [
    heading(state.name, experiment && stateBadge(experiment)),
    withLoaded(state, [reportPath(state.name), LISTING], (report, listing) => [
      overview(state, report, listing),
      html(
        "div",
        { id: "arms", class: "columns" },
        Object.entries(report.arms).map((each) => armCard(state, report, ...each)),
      ),
      html(
        "div",
        { id: "charts", class: "columns wide" },
        card(
          "Difference in mean feedback",
          html("div", { id: "intervals", class: "columns" }, intervalCharts(report)),
          muted("A 95% band that holds however often you look. One arm is better once the band leaves zero."),
        ),
        card(
          "Quality against latency",
          html("div", { id: "tradeoff" }, tradeoffChart(report)),
          muted(
            "The dot is the median, and the line runs to the 95th percentile. Up and to the left is better.",
          ),
        ),
      ),
      voting(state, report),
    ]),
  ];
}

function overview(state, { experiment, verdict, winner, sample_ratio }, { promotions }) {
  const { name, plan, started, stopped, promoted, dropped } = experiment;
  const kind = sample_ratio.alarm || dropped ? "alarm" : winner ? "decided" : "";
  const busy = { busy: state.isBusy };
  return html(
    "section",
    { class: "card stack", tabindex: -1 },
    html("p", { id: "verdict", class: kind }, verdict),
    muted(`${scope(plan)}, from ${when(started)}`, stopped && ` to ${when(stopped)}`),
    promotion(experiment, promotions[name]),
    html(
      "div",
      { class: "row" },
      !stopped && [trafficForm(state, experiment), button("Stop", () => stop(experiment), busy)],
      promoted && button("Undo the promotion", () => undo(experiment), busy),
      stopped && !promoted && button("Delete", () => forget(experiment), busy),
    ),
  );
}

function trafficForm({ entries, isBusy }, experiment) {
  const percent = entries.percent ?? Number((100 * experiment.plan.traffic).toPrecision(10));
  const send = () =>
    act({
      method: "PATCH",
      path: exactPath(experiment),
      body: { traffic: percent / 100 },
      failed: "The traffic was not changed.",
      done({ plan }) {
        enter({ percent: undefined });
        return `It now takes ${scope(plan)}.`;
      },
    });
  return form({ class: "row" }, send, trafficField(percent), button("Change", null, { busy: isBusy }));
}

function armCard({ isBusy }, { experiment, winner }, name, arm) {
  const isDropped = Object.hasOwn(experiment.dropped ?? {}, name);
  const weight = !arm.shadow && String(experiment.plan.arms[name].weight);
  return html(
    "section",
    { key: name, class: "card stack arm", "aria-label": `Arm ${name}` },
    html(
      "h3",
      {},
      name,
      " ",
      name === winner && badge("best", "good"),
      arm.shadow && badge("shadow"),
      isDropped && badge("dropped", "bad"),
    ),
    facts([["Weight", weight], ...Object.entries(FIGURES).map(([label, figure]) => [label, figure(arm)])]),
    button("Promote", () => promote(experiment, name), { busy: isBusy, "aria-label": `Promote ${name}` }),
  );
}

const stop = (experiment) =>
  confirm(
    `Stop ${experiment.name}? It cannot be resumed. Its users' text is deleted, and its report stays.`,
    "Stop",
    {
      method: "DELETE",
      path: exactPath(experiment),
      failed: "It was not stopped.",
      done: ({ name }) => `${name} has stopped.`,
    },
  );

function promote(experiment, arm) {
  const { model, strategy } = experiment.plan.arms[arm];
  const tested = [model, strategy].filter(Boolean).join(" with ");
  const stopping = experiment.stopped ? "" : " The experiment stops.";
  confirm(`Make ${tested} the default for ${experiment.plan.pair ?? "every pair"}?${stopping}`, "Promote", {
    path: `${exactPath(experiment)}/promote`,
    body: { arm },
    failed: "It was not promoted.",
    done: ({ effect }) => `Arm ${arm} is promoted. ${effect}`,
  });
}

const undo = (experiment) =>
  confirm(`Undo the promotion of arm ${experiment.promoted}?`, "Undo", {
    method: "DELETE",
    path: `${exactPath(experiment)}/promote`,
    failed: "It was not undone.",
    done: ({ effect }) => `The promotion is undone. ${effect}`,
  });

const forget = (experiment) =>
  confirm(`Delete ${experiment.name} with all its results, for good?`, "Delete", {
    method: "DELETE",
    path: `${exactPath(experiment)}/results`,
    failed: "It was not deleted.",
    address: "#/experiments",
    done: ({ name }) => `${name} is deleted.`,
  });
