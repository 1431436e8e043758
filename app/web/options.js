// The options of `tsqa build` as a form, and the server's messages in that form's words.

import { element } from "./elements.js";
import { datalist, field, input, select } from "./forms.js";

const column = { list: "columns" };
const FIELDS = {
  subject: ["Each row is about", "a column", column],
  start: ["Start column", "", column],
  end: ["End column", "", column],
  date: ["Date column", "if a row has one date", column],
  day_first: ["Date order", "in 03/04/2012"],
  time_zone: ["Time zone", "", { list: "zones" }],
  header_row: ["Header row", "0 for none", { type: "number", min: 0 }],
  sheet: ["Only this sheet", "", { placeholder: "every visible one" }],
  encoding: ["Encoding", "of text files", { list: "encodings" }],
  relation: ["Relation column", "of triples", column],
  objects: ["Object column", "of triples", column],
};
const ORDERS = [["", "guess"], ["true", "day first: 3 April"], ["false", "month first: 4 March"]];
const ENCODINGS = ["utf-8", "utf-16", "cp1252", "cp1250", "cp1251", "iso-8859-7", "mac_roman", "cp932", "gb18030", "cp949"];
const OTHER_FLAGS = { month_first: "day_first", object: "objects" };

/** `changes()` gives the options that were changed, with null to guess again. `namedIn(message)` finds the control that it asks for. */
export function optionFields(options, columns, id) {
  const shown = (name) => `${options[name] ?? ""}`;
  const controls = Object.entries(FIELDS).map(([name, [, , { list, ...attributes } = {}]]) => [
    name,
    name === "day_first" ? select(shown(name), ORDERS) : input(shown(name), { placeholder: "guess", ...attributes, ...(list && { list: `${id}-${list}` }) }),
  ]);
  const parsed = { day_first: JSON.parse, header_row: Number, objects: (text) => [text] };
  const changed = () => controls.filter(([name, { value }]) => value !== shown(name));
  return {
    fields: element("div.fields", {},
      controls.map(([name, control]) => field(FIELDS[name][0], control, FIELDS[name][1])),
      datalist(`${id}-columns`, columns),
      datalist(`${id}-zones`, ["UTC", ...Intl.supportedValuesOf("timeZone")]),
      datalist(`${id}-encodings`, ENCODINGS),
    ),
    namedIn: (message) => controls.find(([name]) => message.includes(`“${FIELDS[name][0]}”`))?.[1],
    changes: () => Object.fromEntries(changed().map(([name, { value }]) => [name, value ? (parsed[name] ?? String)(value) : null])),
  };
}

export const inFormWords = (message) =>
  message
    .replace(/ \(--forget drops these\)| \(--state or --event sets a kind\)/, "")
    .replace("Build with --day-first or --month-first", "Choose the --day-first")
    .replace(/(?<![\w-])--([a-z-]+)/g, (flag, word) => {
      const name = word.replaceAll("-", "_");
      const label = FIELDS[OTHER_FLAGS[name] ?? name]?.[0];
      return label ? `“${label}”` : flag;
    });
