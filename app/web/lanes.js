// Which of the neighbourhood's facts the timeline shows, and in what order.
// A lane holds the periods of one triple; a group holds the lanes that share a relation and one entity.

import { extent, gap, hull } from "./axis.js";

const FEW_LINES = 11;
const FEW_PER_ROLE = 8;

const keyOf = (...parts) => JSON.stringify(parts);

/** All lanes, the most telling first: those of the evidence, their peers, then the rest by distance in time. */
export function rankedLanes(timeline, time) {
  const facts = timeline.map((fact) => ({ ...fact, ...extent(fact) }));
  const focus = hull([...facts.filter(({ role }) => role), ...(time ? [time] : [])]);
  const distance = (fact) => (focus.from <= focus.to ? gap(fact, focus) : 0);
  const triples = Map.groupBy(facts, ({ subject, relation, object }) => keyOf(subject, relation, object));
  const lanes = [...triples.values()].map((periods) => {
    periods.sort((a, b) => !a.role - !b.role || distance(a) - distance(b));
    return { ...periods[0], periods };
  });
  assignGroups(lanes);
  const cited = new Set(lanes.filter(({ role }) => role).map(({ group }) => group));
  const rank = (lane) => (lane.role ? 0 : cited.has(lane.group) ? 1 : 2);
  return lanes.sort((a, b) => rank(a) - rank(b) || distance(a) - distance(b));
}

/** The end that more lanes share goes into the heading, and the other names the lane. */
function assignGroups(lanes) {
  const objects = Map.groupBy(lanes, ({ relation, object }) => keyOf(relation, object));
  const subjects = Map.groupBy(lanes, ({ relation, subject }) => keyOf(relation, subject));
  for (const lane of lanes) {
    const sameObject = objects.get(keyOf(lane.relation, lane.object));
    const sameSubject = subjects.get(keyOf(lane.relation, lane.subject));
    lane.byObject = sameObject.length >= sameSubject.length;
    lane.group = lane.byObject ? sameObject : sameSubject;
  }
}

/** As many as can be taken in at a glance, with every role among them. A heading takes a line too. */
export function fewLanes(lanes) {
  const byRole = Map.groupBy(lanes.filter(({ role }) => role), ({ role }) => role);
  const few = [...byRole.values()].flatMap((peers) => peers.slice(0, FEW_PER_ROLE));
  for (const lane of lanes.filter(({ role }) => !role)) {
    if (few.length + new Set(few.map(({ group }) => group)).size >= FEW_LINES) break;
    few.push(lane);
  }
  return few;
}

/** Groups in their lanes' order of rank; within one, in order of time. */
export function grouped(lanes) {
  return [...Map.groupBy(lanes, ({ group }) => group).values()].map((group) => group.sort((a, b) => a.from - b.from));
}
