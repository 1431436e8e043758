// The answer or the refusal, then how the question was read and the facts that decide it.

import { mayEdit, unlockButton } from "./access.js";
import { addRow, teachWord } from "./editing.js";
import { element, expandable, link } from "./elements.js";
import { evidenceTables } from "./evidence.js";
import { answerValue, counted, percent, prose, time } from "./format.js";
import { FEW_ANSWERS, answerTable } from "./lists.js";

const HEADINGS = {
  answered: "Answer",
  estimated: "Estimate",
  no_fact: "No such fact",
  ambiguous: "Which one?",
  not_understood: "Not understood",
};
const SAMPLE = "More rows than these may count towards the answer.";
const FEW_RIVALS = 3;
const FEW_TABLES = 6;

/** `choose({text, id})` asks again with that entity for that name, and `follow(program)` runs a suggestion. */
export function answerCard(reply, query, { choose, follow }) {
  const { status, answers, message, reading, options, suggestions, cited, tables } = reply;
  const names = reply.mentions.filter(({ entity, entities }) => entity || entities > 1);
  const verdict = element("div.verdict", {},
    element("h2", {}, HEADINGS[status]),
    answers.length && (reply.program ? answered(reply, query) : guessed(reply)),
    message && element(answers.length ? "p.caveat" : "p.reason", {}, prose(message)),
  );
  const certainty = query.program ? "as you chose" : `${percent(reply.confidence)} sure`;
  const details = [
    reading && row("Read as", [element("span.reading", {}, prose(reading)), " ", element("small.certainty", {}, `· ${certainty}`)]),
    query.as_of && row("“Now” is", element("span.now", {}, time(query.as_of, Infinity))),
    names.length && row("Names", element("ul.names", {}, names.map((name, n) => linkedName(name, n, choose)))),
    cited.length && row("Evidence", [evidenceTables(cited), reply.isSample && element("p.sample", {}, SAMPLE)]),
    tables?.length && row("Ask about", contents(tables)),
  ].filter(Boolean);
  return element(`section.card.outcome.${status}`, {},
    verdict,
    options?.length && element("ul.choices", {}, options.map((one) => choice(one.label, one.description, () => choose(one)))),
    suggestions?.length && [
      element("h3", { id: "suggested" }, "Did you mean"),
      element("ul.choices.suggestions", { "aria-labelledby": "suggested" },
        suggestions.map(({ reading, program }) => choice(prose(reading), "", () => follow(program))),
      ),
    ],
    details.length && element("dl", {}, details),
    element("div.buttons", {}, changeButtons(reply)),
  );
}

export function failureCard(heading, message, retry) {
  return element("section.card.outcome.failed", {},
    element("div.verdict", {}, element("h2", {}, heading), element("p.reason", {}, message)),
    link("Try again", retry),
  );
}

export const waitingCard = () =>
  element("section.card.outcome.waiting", {}, element("div.verdict", {}, element("p.reason", {}, "Waiting for the server…")));

const row = (term, content) => [element("dt", {}, term), element("dd", {}, content)];

const values = (answers, { answer_type: type, unit }) =>
  element("ul.values", {}, answers.slice(0, FEW_ANSWERS).map((answer) => element("li.value", {}, answerValue(answer, type, unit))));

function answered(reply, { as_of }) {
  const { answers, total, status, figures } = reply;
  const notes = [total > 1 && counted(total, "result"), status === "estimated" && "a date that it needs is missing"];
  return [
    notes.some(Boolean) && element("span.total", {}, notes.filter(Boolean).join(" · ")),
    total > 1 || figures?.length ? answerTable(reply, as_of) : values(answers, reply),
  ];
}

/** The table that a program is about, and the names that it asks for: the start of a missing row. */
function rowAskedFor(program) {
  if (!program) return null;
  if (program.op === "all_rows") return { table: program.table, cells: {} };
  const row = rowAskedFor(program.rows ?? program.of ?? program.left ?? program.first);
  const isNamed = row && program.op === "where" && !program.negated && program.names.length === 1;
  return isNamed ? { ...row, cells: { ...row.cells, [program.column]: program.names[0] } } : row;
}

function changeButtons({ program, status, message }) {
  if (!mayEdit()) return program && unlockButton("Unlock changes");
  const row = rowAskedFor(program);
  const unknown = status === "not_understood" ? /“(.+?)”/.exec(message)?.[1] : undefined;
  return [
    row && link("Add a row", () => addRow(row)),
    link(unknown ? `Teach what “${unknown}” means` : "Teach a word", () => teachWord({ alias: unknown })),
  ];
}

/** Lower scores are rivals of the best guess, not parts of it. */
function guessed(reply) {
  const { answers, answer_type: type } = reply;
  const best = answers.filter(({ score }) => score === answers[0].score);
  const rivals = answers.slice(best.length, best.length + FEW_RIVALS).map((answer) => answerValue(answer, type));
  return [
    element("span.total", {}, "the model’s guess, not a fact"),
    values(best, reply),
    rivals.length && element("p.rivals", {}, `Less likely: ${rivals.join(" · ")}`),
  ];
}

function choice(label, description, onclick) {
  return element("li", {},
    element("button", { type: "button", onclick }, element("b", {}, label), description && element("small", {}, prose(description))),
  );
}

/** What a refused question could have been about. */
function contents(tables) {
  const item = ({ name, is_relation: isRelation, columns }) => element("li", {},
    element("b", {}, name),
    " ",
    element("small", {}, (isRelation ? columns[1].examples : columns.map((column) => column.name)).join(", ")),
  );
  const list = (all) => element("ul.contents", {}, tables.slice(0, all ? Infinity : FEW_TABLES).map(item));
  return expandable(list, tables.length > FEW_TABLES && `Show all ${tables.length}`);
}

function linkedName({ text, entity, entities, alternatives }, n, choose) {
  const meant = entities > 1 ? { id: "", label: `any of ${counted(entities, "name")}`, description: "" } : entity;
  const shown = [text !== meant.label && element("q", {}, text), element("b", { title: prose(meant.description) }, meant.label)];
  const others = alternatives.filter(({ id }) => id !== meant.id);
  if (!others.length) return element("li", {}, shown);
  // The browser's own list lies unseen over the name: it works by keyboard and touch, and has room for descriptions.
  const list = element("select",
    { id: `name-${n}`, "aria-label": `Meaning of “${text}”`, onchange: () => choose({ text, id: list.value }) },
    [meant, ...others].map(({ id, label, description }) =>
      element("option", { value: id }, description ? `${label} (${prose(description)})` : label),
    ),
  );
  return element("li.changeable", {}, shown, list);
}
