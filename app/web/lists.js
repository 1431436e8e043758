// Several answers, or groups with their figures, as a table that can be saved.

import { isDated } from "./axis.js";
import { saveButton } from "./csv.js";
import { element, expandable } from "./elements.js";
import { mayHaveMoreRows, ownRows } from "./evidence.js";
import { answerValue, counted, interval } from "./format.js";
import { MOST_ANSWERS, run } from "./server.js";

export const FEW_ANSWERS = 12;
const MOST_GROUPS = 100;

const heading = (field) => (field === "@length" ? "length" : field.replace("@", ""));

/** The program for one group's figure. */
function figureOf({ rows, field, measure }, { value, id }, type) {
  const own =
    id ? { op: "where", rows, column: field, names: [id] }
    : type === "time" ? { op: "dated", rows, when: "during", periods: [value], field: field === "@time" ? "@start" : field }
    : { op: "threshold", rows, field, comparison: "=", amount: Number(value) };
  return measure ? { op: "total", rows: own, field: measure } : { op: "count", of: own };
}

/** A reply names the groups that come out on top, and these are their figures: a reply for each. */
export const figures = ({ program, answers, answer_type: type }, as_of, signal) =>
  Promise.all(answers.slice(0, MOST_GROUPS).map((answer) => run({ program: figureOf(program, answer, type), as_of, limit: 1 }, signal)));

/** When an answer's own rows held, or how many there are. */
function when(answer) {
  const own = ownRows(answer).filter(isDated);
  return own.length > 2 ? `${mayHaveMoreRows(answer) ? "many" : own.length} times` : own.map((fact) => interval(fact)).join(", ");
}

export function answerTable(reply, as_of) {
  const { answers, total, program, unit, answer_type: type, figures = [] } = reply;
  const measure = program.measure ? heading(program.measure) : "rows";
  const figure = (n) => figures[n]?.answers.map((answer) => answerValue(answer, figures[n].answer_type, figures[n].unit));
  const hasDates = !figures.length && type !== "time" && answers.some(when);
  const name = program.field && !["subject", "object"].includes(program.field) ? heading(program.field) : "answer";
  const row = (answer, n) => element("tr", {},
    element("td.value", {}, answerValue(answer, type, unit)),
    figures.length && element("td.figure", {}, figure(n)),
    hasDates && element("td.dates", {}, when(answer)),
  );
  const table = (all) => element("table.list", { "aria-label": "Answers" },
    element("thead", {}, element("tr", {}, [name, figures.length && measure, hasDates && "when"].filter(Boolean).map((head) => element("th", { scope: "col" }, head)))),
    element("tbody", {}, answers.slice(0, all ? total : FEW_ANSWERS).map(row)),
  );

  async function rows() {
    const all = answers.length < total ? (await run({ program, as_of, limit: MOST_ANSWERS })).answers : answers;
    const withUnit = (head, unit) => (unit && !head.includes(unit) ? `${head} (${unit})` : head);
    const further = (cell) => (figures.length ? [cell] : []);
    return [
      [withUnit(name, unit), ...further(withUnit(measure, figures[0]?.unit))],
      ...all.map(({ value }, n) => [value, ...further(figures[n]?.answers[0]?.value)]),
    ];
  }

  const more = answers.length < total ? `Show the first ${answers.length}` : `Show all ${total}`;
  const label = total > MOST_ANSWERS ? `Save the first ${counted(MOST_ANSWERS, "answer")} as CSV` : "Save the list as CSV";
  return [expandable(table, answers.length > FEW_ANSWERS && more), saveButton(label, "answers.csv", rows)];
}
