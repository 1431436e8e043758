// The edits, newest first, each with a way to take it back.

import { mayEdit, unlockButton } from "./access.js";
import { element, failureLine, link } from "./elements.js";
import { counted, interval, time } from "./format.js";
import { author, changeButton } from "./forms.js";
import { edits, undo } from "./server.js";

const VERBS = { add: "Added to", correct: "Corrected in", remove: "Removed from" };
const MOMENT = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "short" });

export async function historyCards(signal) {
  const { total, edits: first } = await edits(0, signal);
  const list = element("ol.edits", {}, first.map(item));
  const failure = failureLine();
  let oldest = first.at(-1)?.number;

  async function showOlder() {
    try {
      // Edits that were made meanwhile push the pages on.
      const shown = list.children.length + (await edits(0)).total - total;
      const older = (await edits(shown)).edits.filter(({ number }) => number < oldest);
      oldest = older.at(-1)?.number ?? oldest;
      list.append(...older.map(item));
      more.hidden = list.children.length >= total;
    } catch (error) {
      failure.textContent = error.message;
    }
  }

  const more = link("Show older edits", showOlder);
  return [
    element("section.card.history", {},
      element("div.verdict", {}, element("h2", {}, "History"), element("span.total", {}, counted(total, "edit"))),
      total ? list : element("p.hint", {}, "Nothing has been edited. Rows that you add, correct or remove, and words that you teach, are listed here."),
      first.length < total && more,
      failure,
      total && unlockButton("Unlock changes"),
    ),
  ];
}

function item(edit) {
  const { number, undoes, undone_by: undoneBy } = edit;
  const notes = [`edit ${number}`, edit.author && `by ${edit.author}`, undoes && `undoes edit ${undoes}`, undoneBy && `undone by edit ${undoneBy}`];

  async function change() {
    await undo(number, author());
    return `Edit ${number} was undone.`;
  }

  return element(undoneBy ? "li.undone" : "li", {},
    element("div", {},
      element("p", {}, edit.alias ? teaching(edit) : rowChange(edit)),
      element("small", {}, element("time", { datetime: edit.time }, MOMENT.format(new Date(edit.time))), notes.filter(Boolean).map((note) => [" · ", element("span", {}, note)])),
    ),
    mayEdit() && !undoneBy && changeButton("Undo", change, { "aria-label": `Undo edit ${number}` }),
  );
}

const teaching = ({ action, alias: { name, alias } }) => [action === "teach" ? "Taught " : "Forgot ", element("q", {}, alias), " for ", element("b", {}, name)];

function rowChange({ action, before, after }) {
  const row = before ?? after;
  const cells = Object.values(row.cells);
  const opening = [`${VERBS[action]} `, element("b", {}, row.table), ": "];
  if (action !== "correct") return [opening, cells.join(", "), (row.start || row.end) && ` (${interval(row)})`];
  return [opening, cells.slice(0, 2).join(", "), differences(before, after).map(difference)];
}

function differences(before, after) {
  const [old, now] = [before, after].map(({ cells }) => new Map(Object.entries(cells)));
  const cells = [...new Set([...old.keys(), ...now.keys()])].map((name) => [name, old.get(name), now.get(name)]);
  const changed = [...cells, ["table", before.table, after.table]].filter(([, one, other]) => one !== other);
  // A date that a changed cell already shows is not said twice.
  const isShown = (side) => changed.some(([, one, other]) => (one && one === before[side]) || (other && other === after[side]));
  const ends = ["start", "end"].filter((side) => before[side] !== after[side] && !isShown(side));
  return [...changed, ...ends.map((side) => [side, before[side] && time(before[side]), after[side] && time(after[side])])];
}

const difference = ([name, one, other]) =>
  element("span.difference", {}, `${name}: `, element(one ? "del" : "i", {}, one || "blank"), " → ", element(other ? "ins" : "i", {}, other || "blank"));
