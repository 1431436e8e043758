// How each table was read, from which files, and the ways to correct that.

import { access, mayEdit, mayUpload } from "./access.js";
import { addRow, teachWord } from "./editing.js";
import { element, expandable, failureLine, link } from "./elements.js";
import { counted } from "./format.js";
import { attempt, author, changeButton, field, openDialog, select } from "./forms.js";
import { inFormWords, optionFields } from "./options.js";
import { aliases, forget, rebuild, removeSource, schema, sources } from "./server.js";

const FEW_TABLES = 6;
const FEW_DETAILS = 3;
const TYPES = { name: "name", number: "number", time: "date", flag: "yes or no", text: "text" };
const KINDS = [["state", "states, which last"], ["event", "events, which happen"]];
// The report's lines that the tables' own cards show better.
const SHOWN_ELSEWHERE = /^(['"].*['"]|column \d+): (name|number|time|flag|text)\b|^As in the last build|^[\d,]+ facts?, /;

export async function tableCards(signal) {
  const [{ tables, time_zone: zone }, build, taught] = await Promise.all([schema(signal), sources(signal), aliases(signal)]);
  const mayRebuild = mayUpload() && !access.is_demo;
  const cards = (all) => element("div.stack", {}, tables.slice(0, all ? Infinity : FEW_TABLES).map((table) => tableCard(table, zone, mayRebuild && build)));
  return [
    access.is_demo ? element("h2", {}, "The demo’s tables, which give way to yours") : filesCard(build, tables, mayRebuild),
    element("div", {}, expandable(cards, tables.length > FEW_TABLES && `Show all ${tables.length} tables`)),
    (taught.length || mayEdit()) && wordsCard(taught),
  ];
}

async function readAgain(options) {
  await rebuild(options).catch((error) => Promise.reject(new Error(`Nothing changed. ${inFormWords(error.message)}`)));
  return "The files were read again.";
}

function filesCard({ files, options, report, trained }, tables, mayRebuild) {
  const item = ({ name, uploaded }) => element("li", {},
    element("b", {}, name),
    !uploaded && element("small", {}, "on the server"),
    mayRebuild && link("Remove", () => confirmRemoval(name, files.length === 1), { "aria-label": `Remove ${name}` }),
  );
  const notes = report.filter(({ text }) => !SHOWN_ELSEWHERE.test(text)).map(note).filter(Boolean);
  return element("section.card.files", {},
    element("div.verdict", {}, element("h2", {}, "Files"), element("span.total", {}, counted(tables.length, "table"))),
    element("ul.chips", {}, files.map(item)),
    element("ul.notes", { "aria-label": "How they were read" }, notes),
    mayRebuild && trained.length && element("p.caveat", {}, `Other rows will drop what was trained on these (${trained.join(", ")}), until tsqa train runs again.`),
    mayRebuild && correctionForm(options, tables),
  );
}

function note({ text, details, more }) {
  const isOfTriples = details.some((line) => line.includes(", the relation (")); // no card has that file's columns
  const lines = details.filter((line) => isOfTriples || !SHOWN_ELSEWHERE.test(line));
  if (details.length && !lines.length) return null;
  const list = (all) => element("ul", {},
    lines.slice(0, all ? Infinity : FEW_DETAILS).map((line) => element("li", {}, line.startsWith("row ") ? line : inFormWords(line))),
    all && more && element("li", {}, `and ${more.toLocaleString("en")} more`),
  );
  return element("li", {}, inFormWords(text), expandable(list, lines.length > FEW_DETAILS && "Show more"));
}

function correctionForm(options, tables) {
  const columns = tables.filter((table) => !table.is_relation).flatMap((table) => table.columns.map(({ name }) => name));
  const { fields, changes } = optionFields(options, columns, "options");
  const failure = failureLine();
  const controls = element("fieldset", {}, fields, failure, element("div.buttons", {}, element("button.primary", {}, "Read again")));
  const onsubmit = (event) => {
    event.preventDefault();
    attempt(() => readAgain(changes()), controls, failure);
  };
  const set = Object.values(options).filter((value) => value !== null).length;
  return element("details", {},
    element("summary.link", {}, "Correct a guess", set && ` · ${set} set`),
    element("p.hint", {}, "These hold for all the files, now and in later uploads; a column, for each table that has it. Text is UTF-8 unless a note above names another encoding."),
    element("form", { onsubmit }, controls),
  );
}

function confirmRemoval(name, isLast) {
  async function change() {
    await removeSource(name).catch((error) => {
      throw new Error(inFormWords(error.message) + (error.status === 422 ? " Clear that under “Correct a guess” first." : ""));
    });
    return `${name} was removed.`;
  }

  const loss = isLast ? "It is the last file, so all edits, words and their history go too." : "Its tables go. Their edits come back if you add it again.";
  openDialog({ title: `Remove ${name}?`, fields: element("p", {}, loss), action: "Remove", change, isEdit: false });
}

function timeOf({ columns, dated, is_change_log: isLog, end_included: endIncluded, kind }, zone) {
  const [subject, start, end] = ["subject", "start", "end"].map((role) => columns.find((column) => column.role === role)).map((column) => column && element("b", {}, column.name));
  if (!dated) return "Its rows have no dates.";
  const notes = [endIncluded && ", that day included", zone && ` (${zone})`, "."];
  if (start && end) return ["A row lasts from ", start, " to ", end, notes];
  if (start && isLog) return ["A row lasts from ", start, " until the next row for the same ", subject, notes];
  if (start) return [kind === "event" ? "A row happens at " : "A row’s time is given by ", start, notes];
  return end ? ["A row lasts until ", end, notes] : ["Its rows are dated", notes];
}

/** `build` is given if the table may be read again. */
function tableCard(table, zone, build) {
  const words = ({ name, synonyms }) => [
    synonyms.join(", "),
    mayEdit() && [" ", link("+ word", () => teachWord({ name }), { "aria-label": `Teach another word for ${name}` })],
  ];
  const row = (column, place) => element("tr", {},
    element("th", { scope: "row" }, column.name, column.role && column.role !== column.name && element("span.role.other", {}, column.role === "start" && table.kind === "event" ? "when" : column.role)),
    element("td", {}, build && !table.is_relation ? typeField(column, build.options) : TYPES[column.type], column.unit && ` (${column.unit})`),
    element("td.examples", {}, column.examples.join(" · ")),
    element("td.words", {}, !(table.is_relation && place < 2) && words(column)),
  );
  return element("section.card.table", { "aria-label": table.name },
    element("h3", {}, table.name, " ", element("span.total", {}, counted(table.rows, "row"), " ", table.synonyms.length && "· also ", words(table))),
    element("p", {}, timeOf(table, zone)),
    element("table.columns", {},
      element("thead", {}, element("tr", {}, ["Column", "Read as", "Such as", "Other words"].map((head) => element("th", { scope: "col" }, head)))),
      element("tbody", {}, table.columns.map(row)),
    ),
    element("div.buttons", {}, mayEdit() && link("Add a row", () => addRow({ table: table.name, cells: {} })), build && table.dated && kindField(table, build.options)),
  );
}

function typeField({ name, type }, { types }) {
  const failure = failureLine();
  const { [name]: said, ...others } = types ?? {};
  const onchange = async () => {
    const chosen = list.value ? { ...others, [name]: list.value } : others;
    if (!(await attempt(() => readAgain({ types: chosen }), list, failure))) list.value = type;
  };
  const list = select(type, [...Object.entries(TYPES), ...(said ? [["", "guess"]] : [])], { onchange, "aria-label": `Read ${name} as` });
  return [list, failure];
}

function kindField({ name, kind }, options) {
  const failure = failureLine();
  const said = ["state", "event"].find((one) => options[`${one}s`]?.includes(name));
  const named = (one) => [...(options[`${one}s`] ?? []).filter((other) => other !== name), ...(list.value === one ? [name] : [])];
  const onchange = () => attempt(() => readAgain({ states: named("state"), events: named("event") }), list, failure);
  const list = select(said ?? "", [["", said ? "guess" : `${kind}s (a guess)`], ...KINDS], { onchange });
  return [field("Its rows are", list), failure];
}

function wordsCard(taught) {
  const item = ({ name, alias }) => element("li", {},
    element("span", {}, element("q", {}, alias), " for ", element("b", {}, name)),
    mayEdit() && changeButton("Forget", () => forget({ name, alias, author: author() }).then(() => `“${alias}” was forgotten.`), { "aria-label": `Forget ${alias}` }),
  );
  return element("section.card", {},
    element("h2", {}, "Words that were taught"),
    element("ul.chips", {}, taught.map(item)),
    mayEdit() && link("Teach a word", () => teachWord({})),
  );
}
