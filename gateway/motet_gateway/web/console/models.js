// For each pair: what is in force, the versions of its models, and its services.

import { html } from "../shared/dom.js";
import { button, problem, prose } from "../shared/parts.js";
import { addressOf, badge, facts, heading, muted, table, when, withLoaded } from "./parts.js";
import { confirm, MODELS } from "./state.js";

export const modelsView = (state) => [
  heading("Models"),
  withLoaded(state, [MODELS], ({ pairs, obstacle, store_failure }) => [
    store_failure && problem(`What is in force is as this gateway last read it, since ${store_failure}.`),
    obstacle && html("p", { id: "obstacle", class: "card" }, prose(obstacle)),
    !Object.keys(pairs).length && html("p", { class: "card" }, "No model is being served."),
    Object.entries(pairs).map(([pair, status]) =>
      pairCard(pair, status, obstacle ? null : { busy: state.isBusy }),
    ),
  ]),
];

/** `buttons` has the attributes of a button, or is null where nothing can be changed. */
function pairCard(pair, { in_force, models, services }, buttons) {
  const chosen = (what, experiment) => [
    html("b", {}, what),
    experiment && [", promoted in ", html("a", { href: addressOf(experiment) }, experiment)],
  ];
  return html(
    "section",
    { key: pair, class: "card stack", tabindex: -1, "aria-label": pair },
    html("h3", {}, pair),
    facts([
      ["Model in force", chosen(in_force.model, in_force.model_from)],
      ["Strategy in force", chosen(in_force.strategy, in_force.strategy_from)],
    ]),
    models.map((model) => modelVersions(model, in_force, buttons)),
    html("h4", {}, "Services"),
    Object.values(services).every(Boolean)
      ? facts(Object.entries(services).map(([name, replicas]) => [name, health(replicas)]))
      : html(
          "p",
          {},
          badge("up", "good"),
          ` In the gateway's own process: ${Object.keys(services).join(", ")}`,
        ),
  );
}

function modelVersions(model, in_force, buttons) {
  const { name, versions, current, served, previous } = model;
  const measures = [...new Set(versions.flatMap((each) => Object.keys(each.scores)))];
  const roles = (version) => [
    `${name}@${version}` === in_force.model && badge("in force", "good"),
    version === current &&
      badge(version === served ? "current" : "current, not loaded", version === served ? "" : "bad"),
  ];
  const columns = {
    Version: ({ version, note }) => [html("code", {}, version), " ", roles(version), note && muted(note)],
    ...(versions[0]?.added && { Added: ({ added }) => when(added) }),
    ...Object.fromEntries(
      measures.map((measure) => [measure, ({ scores }) => scores[measure]?.toFixed(2) ?? "–"]),
    ),
    ...(buttons &&
      versions.length > 1 && {
        "": ({ version }) =>
          version !== current &&
          button("Promote", () => promote(model, version), {
            ...buttons,
            "aria-label": `Promote ${version}`,
          }),
      }),
  };
  return html(
    "div",
    { key: name, class: "stack" },
    html(
      "div",
      { class: "heading" },
      html("h4", {}, `Versions of ${name} `, model.is_default && badge("default")),
      buttons && !model.is_default && button("Make it the default", () => makeDefault(model), buttons),
      buttons && previous && button("Roll back", () => rollBack(model), buttons),
    ),
    table(null, columns, versions, (each) => each.version),
  );
}

function health(replicas) {
  const up = replicas.filter((each) => each.is_up).length;
  return [
    badge(up ? `${up} of ${replicas.length} up` : "down", up && up === replicas.length ? "good" : "bad"),
    replicas.map(({ url, is_up }) => [
      " ",
      html("span", { class: "muted" }, new URL(url).host, !is_up && " (down)"),
    ]),
  ];
}

const change = ({ name }, action, body, result) => ({
  path: `${MODELS}/${encodeURIComponent(name)}/${action}`,
  body,
  failed: "Nothing was changed.",
  done: () => `${result} The services follow once they have loaded it.`,
});

const promote = (model, version) =>
  confirm(
    `Serve version ${version} of ${model.name} in place of ${model.current}?`,
    "Promote",
    change(model, "promote", { version }, `${model.name} is now version ${version}.`),
  );

const rollBack = (model) =>
  confirm(
    `Take ${model.name} back from version ${model.current} to ${model.previous}?`,
    "Roll back",
    change(model, "rollback", { current: model.current }, `${model.name} is rolled back.`),
  );

const makeDefault = (model) =>
  confirm(
    `Serve ${model.name} to the requests for ${model.pair} that name no model?`,
    "Make it the default",
    change(model, "default", undefined, `${model.name} is now the default for ${model.pair}.`),
  );
