// The dialogs that add, correct, close and remove a row, and that teach a word.

import { announce } from "./access.js";
import { element, link } from "./elements.js";
import { author, datalist, field, input, openDialog } from "./forms.js";
import { addFact, correctFact, entities, removeFact, schema, teach } from "./server.js";

const DATES = "2009, 2009-01 or 2009-01-20";

const today = () => new Date().toLocaleDateString("sv"); // ISO 8601, on this machine's clock

/** Opens a dialog about the table of that name, as the server now has it. */
const withTable = (open) => async (row) => {
  try {
    const table = (await schema()).tables.find(({ name }) => name === row.table);
    if (!table) throw new Error(`The table “${row.table}” is no longer there.`);
    open(table, row);
  } catch (error) {
    announce(error.message);
  }
};

/** A field for each cell, and for each end of the row's time that no column holds. */
function rowForm(table, row) {
  const cell = ({ name }) => (Object.hasOwn(row.cells, name) ? row.cells[name] : "");
  const cells = table.columns.map((column) => ({ column, box: input(cell(column), { placeholder: column.examples[0] ? `such as ${column.examples[0]}` : "" }) }));
  const boxOf = (role) => cells.find(({ column }) => column.role === role)?.box;
  const sides = table.is_relation || (table.dated && table.kind === "state") ? ["start", "end"] : table.dated ? ["start"] : [];
  const ends = sides.filter((side) => !boxOf(side)).map((side) => ({ side, box: input(row[side], { placeholder: DATES }) }));
  const typed = (list, isWanted, key) => list.filter(({ box }) => isWanted(box)).map((one) => [key(one), one.box.value.trim() || null]);
  return {
    fields: [
      cells.map(({ column, box }) => field(column.name, box, column.unit && !column.name.includes(column.unit) && `in ${column.unit}`)),
      ends.map(({ side, box }) => field(side === "start" ? "Start" : "End", box)),
    ],
    end: boxOf("end") ?? ends.find(({ side }) => side === "end")?.box,
    body: (isWanted) => ({
      cells: Object.fromEntries(typed(cells, isWanted, ({ column }) => column.name)),
      ...Object.fromEntries(typed(ends, isWanted, ({ side }) => side)),
    }),
  };
}

/** Takes a `table` and any `cells` to start from. */
export const addRow = withTable((table, row) => {
  const { fields, body } = rowForm(table, row);

  async function change() {
    const { added } = await addFact({ table: table.name, ...body((box) => box.value.trim()) }, author());
    return added ? "The row was added." : "That row was there already.";
  }

  openDialog({ title: `Add a row to ${table.name}`, fields, action: "Add", change });
});

export const editRow = withTable((table, fact) => {
  const { fields, body, end } = rowForm(table, fact);

  async function change() {
    // Only what was changed, so that another person's correction of another cell stands.
    await correctFact(fact.id, { ...body((box) => box.value !== box.defaultValue), author: author() });
    return "The row was saved.";
  }

  async function remove() {
    await removeFact(fact.id, author());
    return "The row was removed.";
  }

  function close() {
    end.value = today();
    end.focus();
    end.select();
  }

  const extras = (submit) => [
    fact.ongoing && end && link("End it today", close),
    link("Add a row like it", () => addRow({ table: fact.table, cells: fact.cells })),
    link("Remove", () => submit(remove), { class: "link danger" }),
  ];
  openDialog({ title: `Edit ${fact.source_row ? `row ${fact.source_row}` : "a row"} of ${table.name}`, fields, action: "Save", change, extras });
});

export function teachWord({ name, alias }) {
  const offers = element("div", { hidden: "" });
  const headers = schema().then(({ tables }) =>
    tables.flatMap(({ name, columns, is_relation: isRelation }) => [name, ...columns.slice(isRelation ? 2 : 0).map(({ name }) => name)]),
  );

  async function offer() {
    const typed = meant.value;
    const names = typed ? (await entities(typed)).map(({ id }) => id) : [];
    if (typed === meant.value) offers.replaceChildren(datalist("meanings", [...names, ...(await headers)]));
  }

  const update = () => offer().catch(() => {}); // saving will meet the same failure and explain it
  const word = input(alias, { required: "" });
  const meant = input(name, { required: "", list: "meanings", oninput: update });

  async function change() {
    const taught = await teach({ name: meant.value, alias: word.value, author: author() });
    return `“${taught.alias}” now means ${taught.name}.`;
  }

  update();
  const fields = [field("The word", word, "as a question would say it"), field("It means", meant, "a name, a column or a table"), offers];
  openDialog({ title: "Teach a word", fields, action: "Teach", change });
  if (alias) meant.focus();
}
