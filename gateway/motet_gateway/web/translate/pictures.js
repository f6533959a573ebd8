// The word alignment and the confusion network, as SVG.

import { html, svg } from "../shared/dom.js";
import { percent } from "../shared/parts.js";

const BOX = 30; // the height of a word's box
const PADDING = 9;
const MARGIN = 8;
const MOST_RIVALS = 4;
const WIDEST_FRAME = 1000;

const ruler = document.createElement("canvas").getContext("2d");
ruler.font = `15px ${getComputedStyle(document.body).fontFamily}`;
const boxWidth = (text) => ruler.measureText(text).width + 2 * PADDING;
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

function box(x, y, width, ...label) {
  return [
    svg("rect", { x: x - width / 2, y: y - BOX / 2, width, height: BOX, rx: 7 }),
    svg("text", { x, y }, ...label),
  ];
}

const framed = (id, width, height, shapes, description) =>
  html(
    "div",
    { id, class: "picture", tabindex: 0, role: "img", "aria-label": description },
    svg("svg", { width, height }, shapes),
  );

/** The centres of boxes that are spread evenly over a row. */
function spread(words, rowWidth) {
  const widths = words.map(boxWidth);
  const gap = (rowWidth - sum(widths)) / words.length;
  let right = -gap / 2;
  return widths.map((width) => (right += gap + width) - width / 2);
}

export function alignmentPicture({ source, unknown }, { words, alignment }) {
  const needed = (row) => sum(row.map(boxWidth)) + MARGIN * row.length;
  const tight = Math.max(needed(source), needed(words));
  const width = Math.max(tight, Math.min(1.5 * tight, WIDEST_FRAME, innerWidth - 64));
  const [top, bottom] = [BOX / 2 + 2, BOX / 2 + 96];
  const [above, below] = [spread(source, width), spread(words, width)];
  const word = (text, x, y, kind = "") =>
    svg("g", { class: `word ${kind}` }, ...box(x, y, boxWidth(text), text));

  const strands = source.map((text, at) => {
    const kind = unknown.includes(text) ? "unknown" : "";
    return [word(text, above[at], top, kind)];
  });
  const unlinked = [];
  words.forEach((text, at) => {
    const from = alignment[at];
    if (from === null) {
      unlinked.push(word(text, below[at], bottom));
      return;
    }
    const [x, toX, middle] = [above[from], below[at], (top + bottom) / 2];
    const d = `M${x} ${top + BOX / 2}C${x} ${middle} ${toX} ${middle} ${toX} ${bottom - BOX / 2}`;
    strands[from].push(svg("path", { d }), word(text, toX, bottom));
  });
  const tint = (at) => alignment.includes(at) && `--tint: oklch(62% 0.13 ${30 + 67 * at})`;
  const groups = strands.map((shapes, at) => svg("g", { class: "strand", style: tint(at) || null }, shapes));

  const pairs = words.map((text, at) => `${text} from ${source[alignment[at]] ?? "nothing"}`);
  return framed("alignment", width, bottom + BOX / 2 + 2, [groups, unlinked], pairs.join(", "));
}

export function networkPicture(network) {
  const [STEP, BEND] = [BOX + 6, 18];
  // The best path runs straight, with its rivals below and above in turn.
  const slots = network.slots.map((arcs) => [
    ...arcs.filter((arc) => arc.chosen),
    ...arcs.filter((arc) => !arc.chosen && arc.share >= 0.005).slice(0, MOST_RIVALS),
  ]);
  const rowOf = (rank) => Math.ceil(rank / 2) * (rank % 2 ? 1 : -1);
  const deepest = Math.max(1, ...slots.map((arcs) => arcs.length));
  const y = Math.floor((deepest - 1) / 2) * STEP + STEP / 2;
  const node = (x) => svg("circle", { class: "node", cx: x, cy: y, r: 4 });
  const name = (arc) => arc.word || "ε";
  const share = (arc) => (arc.share < 0.995 ? ` ${percent(arc.share)}` : "");

  let left = MARGIN;
  const [arcs, nodes] = [[], [node(left)]];
  for (const slot of slots) {
    const widths = slot.map((arc) => boxWidth(name(arc)) + 6.5 * share(arc).length);
    const right = left + Math.max(...widths) + 2 * (slot.length > 1 ? BEND : PADDING);
    slot.forEach((arc, rank) => {
      const row = y + rowOf(rank) * STEP;
      const d = `M${left} ${y}Q${left + 2} ${row} ${left + BEND} ${row}
                 H${right - BEND}Q${right - 2} ${row} ${right} ${y}`;
      arcs.unshift(
        svg(
          "g",
          { class: arc.chosen ? "arc chosen" : "arc" },
          svg("title", {}, `${percent(arc.share)} of the votes: ${arc.systems.join(", ")}`),
          svg("path", { d, "stroke-width": 1 + 3 * arc.share }),
          ...box((left + right) / 2, row, widths[rank], name(arc), svg("tspan", {}, share(arc))),
        ),
      );
    });
    nodes.push(node(right));
    left = right;
  }

  const choices = slots.map((slot) => slot.map((arc) => name(arc) + share(arc)).join(" or "));
  return framed("network", left + MARGIN, deepest * STEP, [arcs, nodes], choices.join(", "));
}
