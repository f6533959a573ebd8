// The form that starts an experiment.

import { html } from "../shared/dom.js";
import { button, checkbox, field, form, input, problem, select } from "../shared/parts.js";
import { addressOf, heading, muted, trafficField, withLoaded } from "./parts.js";
import { act, enter, LISTING, MODELS, reportPath } from "./state.js";

const MOST_ARMS = 10;
const NAME = {
  required: true,
  pattern: "[\\p{L}\\p{N}_][\\p{L}\\p{N}_.@+\\-]{0,63}",
  title: "Up to 64 letters, digits and . _ @ + -, with no spaces",
};
const WEIGHT = { type: "number", min: 0.001, max: 1e6, step: "any", required: true };

const newArm = (name, strategy = "") => ({
  id: Math.random(),
  name,
  model: "",
  strategy,
  weight: "1",
  shadow: false,
});
const FIRST = {
  name: "",
  pair: "",
  percent: "100",
  guard: true,
  arms: [newArm("a", "best"), newArm("b", "fast")],
};

export const planView = (state) => [
  heading("Start an experiment"),
  withLoaded(state, [LISTING, MODELS], (listing, { pairs }) =>
    planForm({ ...FIRST, ...state.entries }, listing, pairs, state.isBusy),
  ),
];

function planForm(plan, listing, pairs, isBusy) {
  const setArms = (arms) => enter({ arms });
  const choosePair = (pair) => enter({ pair, arms: plan.arms.map((arm) => ({ ...arm, model: "" })) });
  const freeName = [..."abcdefghij"].find((name) => plan.arms.every((arm) => arm.name !== name));
  const obstacle = findObstacle(plan, listing, pairs);
  return form(
    { class: "card stack", tabindex: -1 },
    () => obstacle || start(plan),
    html(
      "div",
      { class: "row" },
      field(
        "Name",
        input(plan.name, (name) => enter({ name }), { ...NAME, autofocus: true }),
      ),
      field("Pair", select(plan.pair, choosePair, [["", "Every pair"], ...Object.keys(pairs)])),
      trafficField(plan.percent),
    ),
    plan.arms.map((arm, at) => {
      const set = (changes) => setArms(plan.arms.with(at, { ...arm, ...changes }));
      const remove = plan.arms.length > 2 && (() => setArms(plan.arms.toSpliced(at, 1)));
      return armFields(arm, at, choices(arm, plan.pair, pairs), set, remove);
    }),
    muted(
      "Users are split by the weights. A shadow arm is run afterwards, and never served. To compare models, choose a pair.",
    ),
    checkbox("Drop an arm that has clearly more errors or warnings", plan.guard, (guard) => enter({ guard })),
    obstacle && problem(obstacle),
    html(
      "div",
      { class: "row" },
      button("Add an arm", () => setArms([...plan.arms, newArm(freeName)]), {
        busy: plan.arms.length >= MOST_ARMS,
      }),
      button("Start", null, { class: "primary", busy: isBusy || Boolean(obstacle) }),
    ),
  );
}

const armFields = (arm, at, { models, strategies }, set, remove) =>
  html(
    "fieldset",
    { key: arm.id, class: "arm-fields" },
    html("legend", {}, `Arm ${at + 1}`),
    field(
      "Arm name",
      input(arm.name, (name) => set({ name }), NAME),
    ),
    field(
      "Model",
      select(arm.model, (model) => set({ model }), models),
    ),
    field(
      "Strategy or engine",
      select(arm.strategy, (strategy) => set({ strategy }), strategies),
    ),
    field(
      "Weight",
      input(arm.weight, (weight) => set({ weight }), { ...WEIGHT, disabled: arm.shadow }),
    ),
    checkbox("Shadow", arm.shadow, (shadow) => set({ shadow })),
    remove && button("Remove", remove, { class: "link" }),
  );

/** The models that an arm can name, and the strategies that all the models it would get have. */
function choices(arm, pair, pairs) {
  const nameOf = (reference) => reference.split("@")[0];
  const used = (pair ? [pairs[pair]] : Object.values(pairs)).flatMap(
    ({ models, in_force } = { models: [] }) =>
      models.filter((model) => model.name === nameOf(arm.model || in_force.model)),
  );
  const versions = ({ name, versions, current }) => [
    [name, `${name}, as it is updated`],
    ...versions.map(({ version }) => [
      `${name}@${version}`,
      `${name}@${version}${version === current ? " (current)" : ""}`,
    ]),
  ];
  const shared = (used[0]?.strategies ?? []).filter((name) =>
    used.every((model) => model.strategies.includes(name)),
  );
  const label = (name) =>
    used.some((model) => model.outside.includes(name)) ? `${name} (outside engine)` : name;
  return {
    models: [["", "The one in force"], ...(pairs[pair]?.models ?? []).flatMap(versions)],
    strategies: [["", "The one in force"], ...shared.map((name) => [name, label(name)])],
  };
}

/** What no single field can tell. */
function findObstacle({ pair, name, arms }, { experiments }, pairs) {
  const overlaps = (other) => !pair || !other.plan.pair || other.plan.pair === pair;
  const rival = experiments.find((other) => !other.stopped && (other.name === name || overlaps(other)));
  const lacking = arms.find(
    (arm) => !choices(arm, pair, pairs).strategies.some(([name]) => name === arm.strategy),
  );
  const idle = arms.find((arm) => !arm.model && !arm.strategy);
  if (rival?.name === name) return `${name} is running. Stop it first, or choose another name.`;
  if (rival)
    return `${rival.name} is running on ${rival.plan.pair ?? "every pair"}. Stop it first, or choose another pair.`;
  if (lacking)
    return `The model of arm ${lacking.name} does not have ${lacking.strategy}. Choose another strategy.`;
  if (idle) return `Choose a model or a strategy for arm ${idle.name}.`;
  if (new Set(arms.map((arm) => arm.name)).size < arms.length) return "Give each arm a name of its own.";
  return arms.every((arm) => arm.shadow) ? "At least one arm must be served, and not be a shadow." : null;
}

function start({ name, pair, percent, guard, arms }) {
  const asSent = ({ name, model, strategy, weight, shadow }) => [
    name,
    { model: model || null, strategy: strategy || null, weight: shadow ? 1 : Number(weight), shadow },
  ];
  act({
    method: "PUT",
    path: reportPath(name),
    body: { arms: Object.fromEntries(arms.map(asSent)), pair: pair || null, traffic: percent / 100, guard },
    failed: "It was not started.",
    address: addressOf(name),
    done: () => `${name} is running.`,
  });
}
