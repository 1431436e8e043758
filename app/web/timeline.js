// The evidence and the facts around it as bars on one time axis. A lane that is shown is shown whole.

import { Axis, extent, isDated } from "./axis.js";
import { element, expandable } from "./elements.js";
import { counted, interval } from "./format.js";
import { fewLanes, grouped, rankedLanes } from "./lanes.js";

const SOURCES = { question: "from the question", facts: "from the facts", embedding: "estimated by the model" };

export function timelineCard(reply) {
  const time = askedTime(reply);
  const lanes = rankedLanes(reply, time);
  const few = fewLanes(lanes);
  if (!few.some(isDated)) return null;
  const [all, marked] = [() => true, ({ role }) => role === "answer"].map((is) => periodsOf(lanes).filter(is).length);
  const unseen = marked - periodsOf(few).filter(({ role }) => role === "answer").length;
  const more = `Show ${counted(all, "fact")}${unseen ? `, with ${unseen} more of the answer` : ""}`;
  return element("section.card.timeline", {},
    element("h2", {}, "Timeline"),
    reply.subgraph?.facts && element("span.total", {}, `${counted(reply.subgraph.facts, "fact")} about the names in the question`),
    legend(lanes, time, reply.isSample),
    expandable((whole) => chart(whole ? lanes : few, time), few.length < lanes.length && more),
  );
}

const periodsOf = (lanes) => lanes.flatMap(({ periods }) => periods);

/** The API always offers a time. It is drawn if the question has one: a date, an anchor, or a guess that was used. */
function askedTime({ estimated_time: time, status, cited }) {
  if (!time || !isDated(time)) return null;
  const isAsked = {
    question: true,
    facts: !cited.length || cited.some(({ role }) => role === "anchor"),
    embedding: status === "estimated",
  };
  return isAsked[time.source] ? { ...time, ...extent(time) } : null;
}

function legend(lanes, time, isSample) {
  const roles = new Set(periodsOf(lanes).map(({ role }) => role ?? "other"));
  const others = isSample ? "not cited, though some may count" : "other facts";
  return element("ul.legend", {},
    [...roles].map((role) => element(`li.${role}`, {}, role === "other" ? others : role)),
    time && element(`li.time.${time.source}`, {}, `${interval(time)}, ${SOURCES[time.source]}`),
  );
}

function chart(lanes, time) {
  const axis = new Axis([...periodsOf(lanes), time].filter(Boolean));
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
  return element("h3", {}, byObject ? [`${relation} `, shared] : [shared, ` ${relation}`]);
}

/** The name and the dates have places of their own, so no word lies over a bar. */
function laneRow({ name, role, periods }, axis) {
  return element(`li.lane.${role ?? "other"}`, {},
    element("span.name", { title: name }, name),
    // Reversed, so that the evidence is painted over the rest.
    element("div.track", {}, periods.filter(isDated).toReversed().map((fact) => bar(fact, axis))),
    element("span.when", {}, caption(periods.filter((fact) => fact.role === role), axis)),
  );
}

function bar(fact, axis) {
  const isEndUnknown = !fact.end && fact.ongoing === false;
  const classes = [fact.role ?? "other", fact.from < axis.from && "open-start", fact.to > axis.to && "open-end", isEndUnknown && "unknown-end"];
  const title = `${fact.subject} ${fact.relation} ${fact.object}, ${interval(fact)}`;
  return element(`span.bar.${classes.filter(Boolean).join(".")}`, { ...axis.place(fact), role: "img", title });
}

/** Over decades, years are enough. */
function caption(facts, axis) {
  const shortened = (iso) => (axis.decades ? iso?.replace(/(?<=\d)-[^/]*/g, "") : iso);
  const dates = (fact) => interval({ ...fact, start: shortened(fact.start), end: shortened(fact.end) });
  if (facts.length > (axis.decades ? 2 : 1)) return `${facts.length} times`;
  return facts.toSorted((a, b) => a.from - b.from).map(dates).join(", ");
}
