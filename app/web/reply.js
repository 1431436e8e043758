// A query's reply, with all else that the page shows of it.

import { citedFacts, mayHaveMoreRows } from "./evidence.js";
import { figures } from "./lists.js";
import { entities, explain, run, schema } from "./server.js";

const MOST_COUNTED = 200;
const GIVE_VALUES = ["values_of", "combined", "top_group", "vacancies"];

/** Adds `cited`, the evidence; `isSample`, if that is not all of it; to groups, their `figures`; and to a refusal, the `tables`. */
export async function replyTo({ program, ...query }, signal) {
  const { as_of } = query;
  const reply = program ? { mentions: [], ...(await run({ program: parsed(program), as_of }, signal)) } : await explain(query, signal);
  // The reply stands without these further calls, so their failure is not shown.
  if (reply.status === "not_understood") reply.tables = (await schema(signal).catch(() => ({}))).tables;
  for (const mention of reply.mentions.filter(({ text }) => query.entities.some((choice) => choice.text === text))) {
    mention.alternatives = await entities(mention.text, signal).catch(() => []); // so that a choice can be changed
  }
  if (reply.program?.op === "top_group") reply.figures = await figures(reply, as_of, signal).catch(() => []);
  const isLongCount = reply.program?.op === "count" && isSample(reply);
  const grounds = isLongCount ? await whatIsCounted(reply, as_of, signal).catch(() => reply) : reply;
  return { ...reply, cited: citedFacts(grounds.answers), isSample: isSample(grounds) };
}

function parsed(program) {
  try {
    return JSON.parse(program);
  } catch {
    throw new Error("The program in this address is cut short or damaged.");
  }
}

const isSample = ({ answers, total, program }) => Boolean(program) && (answers.length < total || answers.some(mayHaveMoreRows));

/** A count cites only its first rows, but a list cites those of each item. */
async function whatIsCounted(reply, as_of, signal) {
  const { of } = reply.program;
  const program = GIVE_VALUES.includes(of.op) ? of : { op: "values_of", rows: of, field: "@row" };
  const list = await run({ program, as_of, limit: MOST_COUNTED }, signal);
  return list.total === Number(reply.answers[0].value) ? list : reply; // a list also has rows that are yet to start
}
