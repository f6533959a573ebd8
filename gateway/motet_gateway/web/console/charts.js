import { html, svg } from "../shared/dom.js";

// Narrow enough to be read on a phone. Names can be long, so they go outside, where they wrap.
const [WIDTH, HEIGHT] = [340, 220];
const [LEFT, RIGHT, TOP, BOTTOM] = [46, WIDTH - 32, 10, HEIGHT - 40];
const LINE_HEIGHT = 15;

/** One chart for each pair of arms: its interval at each look. */
export function intervalCharts({ history, intervals }) {
  const charts = intervals.flatMap(({ arm, against }, index) => {
    const looks = history
      .map((look) => ({ time: look.time, ...look.intervals[index] }))
      .filter((look) => look.difference !== null);
    return looks.length > 1 ? [intervalChart(`${arm} − ${against}`, looks)] : [];
  });
  return charts.length ? charts : [html("p", {}, "This needs feedback on two arms.")];
}

function intervalChart(title, looks) {
  // The first bands are so wide that, drawn whole, they would flatten the rest.
  const last = looks.at(-1);
  const reach = Math.min(2.5 * Math.max(-last.low, last.high), 1);
  const x = timeAxis(looks[0].time, last.time);
  const y = numberAxis(-reach, reach, BOTTOM, TOP);
  const clamp = (value) => Math.min(Math.max(value, -reach), reach);
  const points = (field) => looks.map((look) => [x.place(look.time), y.place(clamp(look[field]))]);
  const signed = (value) => (value > 0 ? "+" : "") + value.toFixed(3);
  return chart(
    `${title}: ${signed(last.difference)} (${signed(last.low)} to ${signed(last.high)})`,
    "Time of feedback",
    x,
    y,
    null,
    svg("polygon", { class: "band", points: [...points("high"), ...points("low").reverse()] }),
    svg("line", { class: "zero", x1: LEFT, x2: RIGHT, y1: y.place(0), y2: y.place(0) }),
    svg("polyline", { class: "line", points: points("difference") }),
  );
}

export function tradeoffChart({ arms }) {
  const rated = Object.entries(arms).filter(([, arm]) => arm.latency_ms && arm.mean_feedback !== null);
  rated.sort(([, a], [, b]) => b.mean_feedback - a.mean_feedback);
  if (!rated.length) return html("p", {}, "This needs feedback.");
  const means = rated.map(([, arm]) => arm.mean_feedback);
  const slowest = Math.max(...rated.map(([, arm]) => arm.latency_ms.p95));
  const x = numberAxis(0, 1.1 * slowest, LEFT, RIGHT);
  const [low, high] = [Math.min(...means) - 0.05, Math.max(...means) + 0.05];
  const y = numberAxis(Math.max(low, 0), Math.min(high, 1), BOTTOM, TOP);
  const labelHeights = spreadOut(means.map(y.place));
  const marks = rated.map(([, { latency_ms, mean_feedback }], at) => {
    const [cx, cy, end] = [x.place(latency_ms.p50), y.place(mean_feedback), x.place(latency_ms.p95)];
    return [
      svg("polyline", { class: "leader", points: [end, cy, RIGHT, cy, RIGHT + 12, labelHeights[at]] }),
      svg("line", { class: "line", x1: cx, x2: end, y1: cy, y2: cy }),
      svg("circle", { class: "dot", cx, cy, r: 5 }),
      svg("text", { class: "label", x: RIGHT + 14, y: labelHeights[at] + 4 }, String(at + 1)),
    ];
  });
  const figures = (arm) => `${arm.mean_feedback.toFixed(3)} at ${arm.latency_ms.p50.toFixed(1)} ms`;
  const legend = html(
    "ol",
    {},
    rated.map(([name, arm]) => html("li", {}, `${name}: ${figures(arm)}`)),
  );
  return chart("Mean feedback", "Milliseconds", x, y, legend, marks);
}

/** Heights for labels, as near to the wanted ones as they can be without touching. Those ascend. */
function spreadOut(wanted) {
  let above = -Infinity;
  const pushedDown = wanted.map((y) => (above = Math.max(y, above + LINE_HEIGHT)));
  return pushedDown.map((y, at) => Math.min(y, BOTTOM - LINE_HEIGHT * (wanted.length - 1 - at)));
}

function chart(title, across, x, y, legend, ...marks) {
  const text = (content, x, y, anchor) => svg("text", { x, y, "text-anchor": anchor }, content);
  const picture = svg(
    "svg",
    { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": title },
    text(across, (LEFT + RIGHT) / 2, HEIGHT - 4, "middle"),
    ...x.ticks.map(([value, label, anchor = "middle"]) => text(label, x.place(value), BOTTOM + 18, anchor)),
    ...y.ticks.flatMap(([value, label]) => [
      svg("line", { class: "grid", x1: LEFT, x2: RIGHT, y1: y.place(value), y2: y.place(value) }),
      text(label, LEFT - 8, y.place(value) + 4, "end"),
    ]),
    ...marks,
  );
  return html("figure", {}, html("figcaption", {}, title), picture, legend);
}

const scale = (low, high, from, to) => (value) => from + ((value - low) / (high - low || 1)) * (to - from);

function numberAxis(low, high, from, to) {
  const power = 10 ** Math.floor(Math.log10((high - low) / 5));
  const step = [1, 2, 5, 10].map((factor) => factor * power).find((each) => (high - low) / each <= 5);
  const ticks = [];
  for (let index = Math.ceil(low / step); index * step <= high; index++) {
    ticks.push([index * step, String(Number((index * step).toPrecision(3)))]);
  }
  return { place: scale(low, high, from, to), ticks };
}

function timeAxis(first, last) {
  const style =
    last - first > 86400
      ? { month: "short", day: "numeric", hour: "numeric" }
      : { timeStyle: last - first > 600 ? "short" : "medium" };
  const label = (time) => new Date(1000 * time).toLocaleString(undefined, style);
  const ticks = [[first, label(first), "start"], ...(last > first ? [[last, label(last), "end"]] : [])];
  return { place: scale(first, last, LEFT, RIGHT), ticks };
}
