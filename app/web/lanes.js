// Which of the neighbourhood's facts the timeline shows, and in what order.
// A lane holds the periods of one triple; a group holds the lanes that share a relation and one entity.

import { extent, gap, isDated } from "./axis.js";

const FEW_LINES = 11;
const FEW_PER_ROLE = 8;

const keyOf = (...parts) => JSON.stringify(parts);

/** All lanes, the most telling first: the answers' in their order, their peers, then the rest by distance in time. */
export function rankedLanes({ subgraph, answers }, time) {
  const places = new Map(answers.flatMap(({ evidence }) => evidence).map(({ id }, n) => [id, n]).reverse());
  // A guess from the embeddings alone cites nothing, so the guessed entity's facts are marked instead.
  const guess = !places.size && answers[0]?.id && answers[0].value;
  const facts = subgraph.timeline.map((fact) => ({
    ...fact,
    ...extent(fact),
    role: [fact.subject, fact.object].includes(guess) ? "answer" : fact.role,
  }));
  const cited = facts.filter((fact) => fact.role && isDated(fact));
  const foci = cited.length || !time ? cited : [time];
  for (const fact of facts) fact.distance = isDated(fact) ? Math.min(...foci.map((one) => gap(fact, one))) : Infinity;
  facts.sort((a, b) => !a.role - !b.role || places.get(a.id) - places.get(b.id) || a.distance - b.distance);

  const triples = Map.groupBy(facts, ({ subject, relation, object }) => keyOf(subject, relation, object));
  const lanes = [...triples.values()].map((periods) => ({ ...periods[0], periods }));
  assignGroups(lanes);
  const citedGroups = new Set(lanes.filter(({ role }) => role).map(({ group }) => group));
  return lanes.sort((a, b) => citedGroups.has(b.group) - citedGroups.has(a.group));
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
