import { byId, html, offer } from "../../static/dom.js";
import { intervalCharts, tradeoffChart } from "./charts.js";
import { offerVotes } from "./voting.js";

const REFRESH_MILLISECONDS = 10_000;
const KEY = "motet-admin-key";

const count = (value) => value.toLocaleString();
const percent = (rate) => (rate === null ? null : `${(100 * rate).toFixed(1)}%`);

const COLUMNS = {
  Model: (arm) => arm.model,
  Strategy: (arm) => (arm.strategy ?? "default") + (arm.shadow ? " (shadow)" : ""),
  Users: (arm) => count(arm.users),
  Requests: (arm) => count(arm.requests),
  "Without a user": (arm) => count(arm.anonymous),
  "p50 ms": (arm) => arm.latency_ms?.p50.toFixed(1),
  "p95 ms": (arm) => arm.latency_ms?.p95.toFixed(1),
  "p99 ms": (arm) => arm.latency_ms?.p99.toFixed(1),
  Degraded: (arm) => percent(arm.degraded_rate),
  Errors: (arm) => percent(arm.error_rate),
  Warnings: (arm) => percent(arm.warning_rate ?? null),
  "Users with feedback": (arm) => count(arm.feedback_users),
  "Mean feedback": (arm) => arm.mean_feedback?.toFixed(3),
  Disagreement: (arm) => percent(arm.disagreement_rate),
  Dropped: (arm) => (arm.shadow ? count(arm.dropped) : null),
};

async function ask(path, body) {
  const response = await fetch(`../../experiments${path}`, {
    method: body ? "POST" : "GET",
    body: body && JSON.stringify(body),
    headers: { Authorization: `Bearer ${sessionStorage.getItem(KEY)}` },
  });
  if (response.status === 401) throw new Error("That is not this server's admin key.");
  if (!response.ok) throw new Error((await response.json()).error);
  return response.status === 204 ? null : response.json();
}

/** Says whether the work succeeded. If not, the page shows why. */
async function attempt(work) {
  try {
    await work();
    byId("problem").hidden = true;
  } catch (error) {
    byId("problem").textContent = error.message;
    byId("problem").hidden = false;
  }
  return byId("problem").hidden;
}

const chosen = () => `/${encodeURIComponent(byId("choice").value)}`;

async function open() {
  const { experiments } = await ask("");
  byId("login").hidden = true;
  byId("none").hidden = experiments.length > 0;
  offer(byId("choice"), experiments.map(({ name }) => [name, name]));
  if (experiments.length) await showExperiment();
}

const showExperiment = () => Promise.all([showReport(), showDifferences()]);

async function showReport() {
  const path = chosen();
  const report = await ask(path);
  if (path !== chosen()) return;
  byId("report").hidden = false;
  byId("summary").textContent = summary(report.experiment);
  byId("verdict").textContent = report.verdict;
  byId("verdict").classList.toggle("decided", report.winner !== null);
  byId("verdict").classList.toggle("alarm", report.sample_ratio.alarm || !!report.experiment.dropped);

  const arms = Object.entries(report.arms);
  const columns = Object.entries(COLUMNS).filter(([, cell]) => arms.some(([, arm]) => cell(arm)));
  fillTable(
    byId("arms"),
    ["Arm", ...columns.map(([label]) => label)],
    arms.map(([name, arm]) => [name, ...columns.map(([, cell]) => cell(arm) ?? "–")]),
  );
  byId("intervals").replaceChildren(...intervalCharts(report));
  byId("tradeoff").replaceChildren(tradeoffChart(report));
  byId("votes").replaceChildren(...report.votes.map((votes) => html("li", {}, tally(votes))));
}

async function showDifferences() {
  const path = chosen();
  const { compared, differences } = await ask(`${path}/differences`);
  if (path !== chosen()) return;
  const arms = Object.keys(differences[0]?.translations ?? {});
  byId("compared").textContent = `${differences.length} of ${compared} recent texts`;
  fillTable(
    byId("differences"),
    ["Source", ...arms],
    differences.map(({ source, translations }) => [source, ...arms.map((arm) => translations[arm])]),
  );
  offerVotes(differences, (vote) => attempt(() => ask(`${path}/votes`, vote)));
}

function fillTable(table, header, rows) {
  const row = (tag, cells) => html("tr", {}, ...cells.map((cell) => html(tag, {}, cell)));
  table.replaceChildren(
    html("thead", {}, row("th", header)),
    html("tbody", {}, ...rows.map((cells) => row("td", cells))),
  );
}

function summary({ plan, started, stopped, promoted }) {
  const when = (time) => new Date(1000 * time).toLocaleString();
  const state = stopped ? `stopped ${when(stopped)}` : `running since ${when(started)}`;
  const scope = `${percent(plan.traffic)} of ${plan.pair ?? "every pair"}`;
  return [scope, state, ...(promoted ? [`${promoted} promoted`] : [])].join(" · ");
}

function tally({ wins, ties }) {
  const won = Object.entries(wins).map(([arm, votes]) => `${votes} for ${arm}`);
  return `${won.join(", ")}, ${ties} tied`;
}

byId("login").onsubmit = (event) => {
  event.preventDefault();
  sessionStorage.setItem(KEY, byId("key").value.trim());
  attempt(open);
};
byId("choice").onchange = () => attempt(showExperiment);
byId("resample").onclick = () => attempt(showDifferences);
setInterval(() => {
  if (!document.hidden && !byId("report").hidden) attempt(showReport);
}, REFRESH_MILLISECONDS);
if (sessionStorage.getItem(KEY)) attempt(open);
