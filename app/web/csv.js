// Rows as a file for a spreadsheet.

import { element, failureLine, link } from "./elements.js";

const FORMULA = /^(\s*[=+\-@＝＋－＠]|[\t\r\n])/;
const NUMBER = /^-\d+(\.\d+)?$/;

/** An apostrophe makes a spreadsheet show what it would otherwise run. */
function field(value) {
  const text = `${value ?? ""}`;
  return `"${FORMULA.test(text) && !NUMBER.test(text) ? "'" : ""}${text.replaceAll('"', '""')}"`;
}

function save(name, rows) {
  const lines = rows.map((row) => `${row.map(field).join(",")}\r\n`);
  const href = URL.createObjectURL(new Blob(["\ufeff", ...lines], { type: "text/csv" })); // Excel needs the mark
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** `rows()` gives the header first, and may have to ask the server. */
export function saveButton(label, name, rows) {
  const failure = failureLine();

  async function onclick() {
    failure.textContent = "";
    try {
      save(name, await rows());
    } catch (error) {
      failure.textContent = error.message;
    }
  }

  return [link(label, onclick), failure];
}
