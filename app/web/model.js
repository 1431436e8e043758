// What the embeddings make of the question, whether or not the answer came from them.

import { extent } from "./axis.js";
import { element, withCode } from "./elements.js";
import { percent, time } from "./format.js";

const MOST = 5;
const FROM_FACTS = "This reply came from the facts, not from the trained model’s guesses.";
const WITH_GAPS = "This answer came from the facts. At most, the trained model filled in their missing dates.";

export function modelCard({ status, program, estimated_time: estimate, candidates, masked, timings_ms: timings }) {
  const timestamps = (estimate?.timestamps ?? [])
    .slice(0, MOST)
    .sort((a, b) => extent({ start: a.value.split("/")[0] }).from - extent({ start: b.value.split("/")[0] }).from);
  const ranked = [
    ...candidates.entities.map(({ label, score }) => [label, score]),
    ...candidates.timestamps.map(({ value, score }) => [time(value), score]),
  ].sort((a, b) => b[1] - a[1]);
  const guesses = [
    candidates.message && element("p", {}, withCode(candidates.message)),
    shares("Likely time", timestamps.map(({ value, probability }) => [time(value), probability])),
    shares("Top candidates", ranked.slice(0, MOST)),
  ].filter(Boolean);
  // In plain sight, a ranking that played no part would seem to dispute the answer.
  const isUsed = !program;
  return element(isUsed ? "aside.card.model.used" : "aside.card.model", {},
    element("h2", {}, "Trained model"),
    !isUsed && element("p", {}, status === "estimated" ? WITH_GAPS : FROM_FACTS),
    isUsed ? guesses : guesses.length && element("details", {}, element("summary", {}, "What it would guess alone"), guesses),
    element("details", {},
      element("summary", {}, "Input and timings"),
      element("p", {}, element("code", {}, masked)),
      element("ul.shares", {}, Object.entries(timings).map(timing)),
    ),
  );
}

function shares(heading, rows) {
  const items = rows.map(([label, share]) => figure(label, percent(share), share));
  return rows.length && [element("h3", {}, heading), element("ol.shares", { "aria-label": heading }, items)];
}

const timing = ([stage, ms]) => figure(stage.replaceAll("_", " "), `${ms.toFixed(1)} ms`, 0);

const figure = (label, amount, share) =>
  element("li", { "--share": share }, element("span", { title: label }, label), element("small", {}, amount));
