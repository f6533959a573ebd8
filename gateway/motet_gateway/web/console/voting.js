// The blind vote, and the recent texts on which the arms differ.

import { html, memoized } from "../shared/dom.js";
import { button } from "../shared/parts.js";
import { card, facts, muted, withLoaded } from "./parts.js";
import { act, compare, differencesPath, enter, exactPath } from "./state.js";

export function voting(state, { experiment, votes }) {
  const path = differencesPath(state.name);
  const tallies = votes.length > 0 && html("ul", { id: "votes", class: "muted" }, votes.map(tally));
  if (experiment.stopped) return tallies && card("Blind vote", tallies);
  const found = state.loaded[path]?.value;
  return [
    card(
      "Blind vote",
      withLoaded(state, [path], (found) => ballotBox(state, found)),
      tallies,
    ),
    found?.differences.length && differenceList(found),
  ];
}

/** Each two translations that have no vote yet, in random order and on random sides. */
const ballotsOf = memoized(({ salt, differences }) =>
  shuffled(
    differences.flatMap(({ source, translations, unvoted }) =>
      unvoted.map((arms) => ({ salt, source, translations, arms: shuffled(arms) })),
    ),
  ),
);

function ballotBox({ entries: { voted = [] }, isBusy }, found) {
  const ballots = ballotsOf(found).filter((ballot) => !voted.includes(ballot));
  const again = button("Compare recent texts again", compare, { class: "link" });
  if (!ballots.length) {
    const why = found.compared
      ? "There is nothing more to vote on."
      : "No text has been translated in it lately.";
    return html("p", { id: "remaining" }, why, " ", again);
  }
  const [ballot] = ballots;
  const { source, translations, arms } = ballot;
  const vote = (winner) => () =>
    act({
      path: `${exactPath(ballot)}/votes`,
      body: { source, arms, winner },
      failed: "Your vote was not counted.",
      done: () => enter({ voted: [...voted, ballot] }),
    });
  const candidate = (arm) =>
    button(translations[arm], vote(arm), { class: "candidate text", dir: "auto", busy: isBusy });
  return [
    html("p", { id: "source", class: "text", dir: "auto", "aria-live": "polite" }, source),
    html("div", { class: "columns wide" }, arms.map(candidate)),
    html("div", { class: "row" }, button("Neither is better", vote(null), { busy: isBusy })),
    html(
      "p",
      { id: "remaining", class: "muted" },
      `Pick the better translation. ${ballots.length} to go. Votes are no part of the verdict. `,
      again,
    ),
  ];
}

const differenceList = memoized(({ compared, differences }) =>
  html(
    "details",
    { id: "differences", class: "card" },
    html("summary", {}, `The arms differ on ${differences.length} of ${compared} recent texts`),
    muted("This names the arms, so vote first."),
    differences.map(({ source, translations }) =>
      html(
        "div",
        { class: "item text" },
        html("p", { dir: "auto" }, source),
        facts(Object.entries(translations)),
      ),
    ),
  ),
);

function tally({ wins, ties }) {
  const won = Object.entries(wins).map(([arm, votes]) => `${votes} for ${arm}`);
  return html("li", {}, `${won.join(", ")}, ${ties} tied`);
}

function shuffled(items) {
  return items
    .map((item) => [Math.random(), item])
    .sort(([a], [b]) => a - b)
    .map(([, item]) => item);
}
