// The rows that an answer rests on, whole.

import { mayEdit } from "./access.js";
import { isDated } from "./axis.js";
import { saveButton } from "./csv.js";
import { editRow } from "./editing.js";
import { element, expandable, link } from "./elements.js";
import { interval } from "./format.js";

const ROLES = ["answer", "anchor", "filter"];
const FEW_FACTS = 5;
const MOST_CITED = 20; // rows for one answer, by the API

export const ownRows = ({ evidence }) => evidence.filter(({ role }) => role === "answer");

export const mayHaveMoreRows = (answer) => ownRows(answer).length >= MOST_CITED;

/** Each answer's first fact, then each one's second, so that a short list speaks for many answers. */
export function citedFacts(answers) {
  const cited = answers.flatMap((answer) => answer.evidence.map((fact, turn) => ({ ...fact, turn })));
  cited.sort((a, b) => ROLES.indexOf(a.role) - ROLES.indexOf(b.role) || a.turn - b.turn);
  return [...Map.groupBy(cited, ({ id }) => id).values()].map(([fact]) => fact);
}

export function evidenceTables(facts) {
  // Cut short role by role, so that the anchor is not lost behind many answers.
  const few = ROLES.flatMap((role) => facts.filter((fact) => fact.role === role).slice(0, FEW_FACTS));
  const tables = (shown) => element("div.rows", {},
    shown.some(isTriple) && element("table.evidence.triples", { "aria-label": "Evidence" }, shown.filter(isTriple).map(tripleRow)),
    [...Map.groupBy(shown.filter((fact) => !isTriple(fact)), ({ table }) => table).values()].map(wideTable),
  );
  return [
    expandable((all) => tables(all ? facts : few), few.length < facts.length && `Show ${facts.length} rows`),
    saveButton("Save the evidence as CSV", "evidence.csv", () => grid(facts)),
  ];
}

const isTriple = ({ cells, table, relation }) => table === relation && "subject" in cells && "object" in cells;

/** In front, where a wide row need not be scrolled for them. */
const leadingCells = (fact) => [
  mayEdit() && element("td.edit", {}, link("Edit", () => editRow(fact), { "aria-label": `Edit the row of ${fact.subject}` })),
  element("td", {}, element(`span.role.${fact.role}`, {}, fact.role)),
];

const source = (fact) =>
  element("td.source", { title: `Fact ${fact.id}` }, fact.source_row ? `row ${fact.source_row}` : "added");

function tripleRow(fact) {
  const { subject, object, ...further } = fact.cells;
  const notes = Object.entries(further).filter(([, cell]) => cell).map(([name, cell]) => ` · ${name}: ${cell}`);
  return element("tr", {},
    leadingCells(fact),
    element("td.statement", {}, element("b", {}, subject), ` ${fact.relation} `, element("b", {}, object), notes),
    element("td.dates", {}, interval(fact)),
    source(fact),
  );
}

function wideTable(facts) {
  const [{ table, cells }] = facts;
  const columns = Object.keys(cells);
  const hasDates = facts.some(isDated);
  const heads = [...(mayEdit() ? ["", ""] : [""]), ...columns, ...(hasDates ? ["When"] : []), ""];
  const row = (fact) => element("tr", {},
    leadingCells(fact),
    columns.map((column) => element("td.cell", {}, element("span", {}, fact.cells[column]))),
    hasDates && element("td.dates", {}, interval(fact)),
    source(fact),
  );
  return element("div.scrolling", { tabindex: 0, role: "region", "aria-label": `Evidence from ${table}` },
    element("table.evidence.wide", {},
      element("caption", {}, table),
      element("thead", {}, element("tr", {}, heads.map((head) => element("th", { scope: "col" }, head)))),
      element("tbody", {}, facts.map(row)),
    ),
  );
}

function grid(facts) {
  const columns = [...new Set(facts.flatMap(({ cells }) => Object.keys(cells)))];
  const own = ["start", "end", "table", "source_row", "role"];
  const cell = ({ cells }, column) => (Object.hasOwn(cells, column) ? cells[column] : "");
  return [
    [...columns, ...own.map((name) => (columns.includes(name) ? `${name} (tsqa)` : name))],
    ...facts.map((fact) => [...columns.map((column) => cell(fact, column)), ...own.map((name) => fact[name])]),
  ];
}
