// Which facts the timeline shows, and in what order.
// A lane holds the periods of one triple; a group holds the lanes that share a relation and one entity.

import { extent, gap, isDated } from "./axis.js";

const FEW_LINES = 11;
const FEW_PER_ROLE = 8;

const keyOf = (...parts) => JSON.stringify(parts);

/** The evidence, in the answers' order, and then the neighbourhood's other facts. */
function factsOf({ cited, subgraph, answers, program }) {
  const ids = new Set(cited.map(({ id }) => id));
  // A guess from the embeddings alone cites nothing, so the guessed entity's facts are marked instead.
  const guess = !program && answers[0]?.id && answers[0].value;
  const beside = (subgraph?.timeline ?? [])
    .filter(({ id }) => !ids.has(id))
    .map((fact) => ({ ...fact, role: [fact.subject, fact.object].includes(guess) ? "answer" : null }));
  return [...cited, ...beside].map((fact) => ({ ...fact, ...extent(fact) }));
}

/** All lanes, the most telling first: the answers' in their order, their peers, then the rest by distance in time. */
export function rankedLanes(reply, time) {
  const facts = factsOf(reply);
  const marked = facts.filter((fact) => fact.role && isDated(fact));
  const foci = marked.length || !time ? marked : [time];
  for (const fact of facts) fact.distance = isDated(fact) ? Math.min(...foci.map((one) => gap(fact, one))) : Infinity;
  facts.sort((a, b) => !a.role - !b.role || (a.role ? 0 : a.distance - b.distance));

  const triples = Map.groupBy(facts, ({ subject, relation, object }) => keyOf(subject, relation, object));
  const lanes = [...triples.values()].map((periods) => ({ ...periods[0], periods }));
  assignGroups(lanes);
  const names = new Set(reply.mentions.map(({ entity }) => entity?.label));
  for (const lane of lanes) lane.isNamed = names.has(lane.name);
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
    [lane.group, lane.name] = lane.byObject ? [sameObject, lane.subject] : [sameSubject, lane.object];
  }
}

/** As many as can be taken in at a glance: some of each role, whoever the question names, then their neighbours. */
export function fewLanes(lanes) {
  const roleOf = ({ periods, isNamed }) => periods.findLast(({ role }) => role)?.role ?? (isNamed ? "named" : null);
  const few = [...Map.groupBy(lanes.filter(roleOf), roleOf).values()].flatMap((peers) => peers.slice(0, FEW_PER_ROLE));
  // While some of the evidence is left out, other facts would seem to be all that there is beside it.
  if (few.length < lanes.filter(roleOf).length) return few;
  for (const lane of lanes.filter((lane) => !roleOf(lane))) {
    if (few.length + new Set(few.map(({ group }) => group)).size >= FEW_LINES) break; // a heading takes a line too
    few.push(lane);
  }
  return few;
}

/** Groups in their lanes' order of rank; within one, in order of time. */
export function grouped(lanes) {
  return [...Map.groupBy(lanes, ({ group }) => group).values()].map((group) => group.sort((a, b) => a.from - b.from));
}
