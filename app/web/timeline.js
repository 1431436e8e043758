// The neighbourhood's facts as bars on one time axis.

import { Axis, extent, gap, isDated } from "./axis.js";
import { element, expandable } from "./elements.js";
import { counted, interval } from "./format.js";
import { fewLanes, grouped, rankedLanes } from "./lanes.js";

const SOURCES = { question: "from the question", facts: "from the facts", embedding: "estimated by the model" };
const LETTER_SHARE = 0.018; // of a phone's axis, in a caption

export function timelineCard(reply) {
  const { subgraph, estimated_time: estimate } = reply;
  const facts = subgraph.timeline;
  const time = estimate && isDated(estimate) ? { ...estimate, ...extent(estimate) } : null;
  const lanes = rankedLanes(reply, time);
  const few = fewLanes(lanes);
  if (!few.some(isDated)) return null;
  const size = [counted(subgraph.facts, "fact"), counted(subgraph.entities, "entity", "entities")].join(", ");
  return element("section.card.timeline", {},
    element("h2", {}, "Timeline"),
    element("span.total", {}, `${size} within ${counted(subgraph.hops, "hop")}`),
    legend(lanes, time),
    expandable((all) => chart(all ? lanes : few, time, all), few.length < lanes.length && `Show ${facts.length} facts`),
  );
}

function legend(lanes, time) {
  const roles = new Set(lanes.map(({ role }) => role ?? "other"));
  return element("ul.legend", {},
    [...roles].map((role) => element(`li.${role}`, {}, role === "other" ? "other facts" : role)),
    time && element(`li.time.${time.source}`, {}, `${interval(time)}, ${SOURCES[time.source]}`),
  );
}

function chart(lanes, time, all) {
  // A lane's far-off repeats would squeeze the evidence into a sliver, so they only count in the full view.
  const framed = lanes.flatMap(({ periods }) => periods.filter(({ role }, n) => all || role || n === 0));
  const axis = new Axis(time ? [...framed, time] : framed);
  const ticks = axis.ticks();
  const tick = ({ share, label }) => element(label.includes(" ") ? "span.long" : "span", { "--from": share }, label);
  return element("div.chart", {},
    element("div.ticks", { "aria-hidden": true }, ticks.map(tick)),
    element("div.plot", {},
      element("div.grid", {},
        ticks.map(({ share }) => element("i", { "--from": share })),
        time && element(`div.time.${time.source}`, axis.place(time)),
      ),
      grouped(lanes).map((group) => [heading(group[0]), element("ul", {}, group.map((lane) => laneRow(lane, axis)))]),
    ),
  );
}

function heading({ byObject, subject, relation, object }) {
  const shared = element("b", {}, byObject ? object : subject);
  return element("h3", {}, element("span", {}, byObject ? [`${relation} `, shared] : [shared, ` ${relation}`]));
}

function laneRow(lane, axis) {
  const name = lane.byObject ? lane.subject : lane.object;
  const drawn = lane.periods.filter((fact) => isDated(fact) && !gap(fact, axis));
  return element(`li.lane.${lane.role ?? "other"}`, {},
    element("span.name", { title: name }, name),
    // Reversed, so that the evidence is painted over the rest.
    element("div.track", {}, drawn.toReversed().map((fact) => bar(fact, axis)), caption(lane, drawn, axis)),
  );
}

function bar(fact, axis) {
  const classes = [fact.role ?? "other", fact.from < axis.from && "open-start", fact.to > axis.to && "open-end"];
  const title = `${fact.subject} ${fact.relation} ${fact.object}, ${interval(fact)}`;
  return element(`span.bar.${classes.filter(Boolean).join(".")}`, { ...axis.place(fact), role: "img", title });
}

/** The dates stand beside the bars, or under them where they would hide one. Over decades, years are enough. */
function caption(lane, drawn, axis) {
  const shortened = (iso) => (axis.decades ? iso?.match(/^-?\d+/)[0] : iso);
  const dates = ({ start, end }) => interval({ start: shortened(start), end: shortened(end) });
  const told = drawn.filter(({ role }) => role === lane.role).sort((a, b) => a.from - b.from);
  if (!told.length) return element("span.when", { "--to": 0 }, element("span", {}, dates(lane)));
  const text = told.length > (axis.decades ? 2 : 1) ? `${told.length} shown` : told.map(dates).join(", ");
  const [from, to] = [axis.share(told[0].from), axis.share(Math.max(...told.map((fact) => fact.to)))];
  const room = (text.length + 1) * LETTER_SHARE;
  const clear = (left, right) =>
    left >= 0 && right <= 1 && drawn.every((fact) => axis.share(fact.to) <= left || axis.share(fact.from) >= right);
  const side = clear(to, to + room) ? "after" : clear(from - room, from) ? "before" : "under";
  return element(`span.when.${side}`, { "--from": from, "--to": to }, element("span", {}, text));
}
