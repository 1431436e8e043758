// The answer or the refusal, then how the question was read and the facts that decide it.

import { element, expandable } from "./elements.js";
import { answerValue, counted, interval } from "./format.js";

const HEADINGS = {
  answered: "Answer",
  estimated: "Estimate",
  no_fact: "No such fact",
  ambiguous: "Which one?",
  not_understood: "Not understood",
};
const ROLES = ["answer", "anchor", "filter"];
const FEW_ANSWERS = 12;
const FEW_RIVALS = 3;
const FEW_FACTS = 5;

/** `choose({text, id})` asks again with that entity for that name. */
export function answerCard(reply, choose) {
  const { status, answers, message, reading, options } = reply;
  const names = reply.mentions.filter(({ entity, entities }) => entity || entities > 1);
  const verdict = element("div.verdict", {},
    element("h2", {}, HEADINGS[status]),
    answers.length && (status === "estimated" ? estimated(reply) : answered(reply)),
    message && element(answers.length ? "p.caveat" : "p.reason", {}, message),
  );
  const details = [
    reading && row("Read as", element("span.reading", {}, reading)),
    names.length && row("Names", element("ul.names", {}, names.map((name, n) => linkedName(name, n, choose)))),
    evidence(reply),
  ].filter(Boolean);
  return element(`section.card.outcome.${status}`, {},
    verdict,
    options?.length && element("ul.choices", {}, options.map((option) => choice(option, choose))),
    details.length && element("dl", {}, details),
  );
}

export function failureCard(message) {
  return element("section.card.outcome.failed", {},
    element("div.verdict", {}, element("h2", {}, "Could not ask"), element("p.reason", {}, message)),
  );
}

const row = (term, content) => [element("dt", {}, term), element("dd", {}, content)];

function values(answers, type, total = answers.length) {
  const item = (answer) => element("li", {}, answerValue(answer, type));
  const list = (all) =>
    element(total > 3 ? "ul.values.many" : "ul.values", {}, answers.slice(0, all ? total : FEW_ANSWERS).map(item));
  const more = answers.length < total ? `Show the first ${answers.length}` : `Show all ${total}`;
  return expandable(list, answers.length > FEW_ANSWERS && more);
}

function answered({ answers, answer_type: type, total }) {
  return [total > 1 && element("span.total", {}, counted(total, "result")), values(answers, type, total)];
}

/** Lower scores are rivals of the best guess, not parts of it. */
function estimated({ answers, answer_type: type }) {
  const best = answers.filter(({ score }) => score === answers[0].score);
  const rivals = answers.slice(best.length, best.length + FEW_RIVALS).map((answer) => answerValue(answer, type));
  return [
    element("span.total", {}, "the model’s guess, not a fact"),
    values(best, type),
    rivals.length && element("p.rivals", {}, `Less likely: ${rivals.join(" · ")}`),
  ];
}

function choice(option, choose) {
  return element("li", {},
    element("button", { type: "button", onclick: () => choose(option) },
      element("b", {}, option.label),
      option.description && element("small", {}, option.description),
    ),
  );
}

function linkedName({ text, entity, entities, alternatives }, n, choose) {
  const typed = element("q", {}, text);
  if (entities > 1) return element("li", {}, typed, element("b", {}, `any of ${counted(entities, "name")}`));
  const others = alternatives.filter(({ id }) => id !== entity.id);
  const linked = element("b", { title: entity.description ?? "" }, entity.label);
  if (!others.length) return element("li", {}, text !== entity.label && typed, linked);
  // The browser's own list lies unseen over the name: it works by keyboard and touch, and has room for descriptions.
  const list = element("select",
    { id: `name-${n}`, "aria-label": `Meaning of “${text}”`, onchange: () => choose({ text, id: list.value }) },
    [entity, ...others].map(({ id, label, description }) =>
      element("option", { value: id }, description ? `${label} (${description})` : label),
    ),
  );
  return element("li.changeable", {}, text !== entity.label && typed, linked, list);
}

function evidence({ answers }) {
  // Each answer's first fact, then each one's second, so that a short list speaks for many answers.
  const cited = answers.flatMap((answer) => answer.evidence.map((fact, turn) => ({ ...fact, turn })));
  cited.sort((a, b) => ROLES.indexOf(a.role) - ROLES.indexOf(b.role) || a.turn - b.turn);
  const facts = [...Map.groupBy(cited, ({ id }) => id).values()].map(([fact]) => fact);
  // Cut short role by role, so that the anchor is not lost behind many answers.
  const few = ROLES.flatMap((role) => facts.filter((fact) => fact.role === role).slice(0, FEW_FACTS));
  const table = (all) => element("table.evidence", { "aria-label": "Evidence" }, (all ? facts : few).map(factRow));
  const more = few.length < facts.length && `Show ${facts.length} facts`;
  return facts.length && row("Evidence", expandable(table, more));
}

function factRow(fact) {
  return element("tr", {},
    element("td", {}, element(`span.role.${fact.role}`, {}, fact.role)),
    element("td.statement", {}, element("b", {}, fact.subject), ` ${fact.relation} `, element("b", {}, fact.object)),
    element("td.dates", {}, interval(fact)),
    element("td.source", { title: `Fact ${fact.id}` }, fact.source_row ? `row ${fact.source_row}` : "edited"),
  );
}
