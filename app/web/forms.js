// Fields, buttons and dialogs that change something, and say so if they could not.

import { announce } from "./access.js";
import { element, failureLine, link, withCode } from "./elements.js";

const AUTHOR = "tsqa-author";

export const author = () => localStorage.getItem(AUTHOR) || undefined;

export const input = (value, attributes = {}) =>
  element("input", { value: value ?? "", autocomplete: "off", spellcheck: false, ...attributes });

export const field = (label, control, hint) =>
  element("label.field", {}, element("span", {}, label, hint && element("small", {}, ` ${hint}`)), control);

/** `choices` are pairs of a value and its label. */
export function select(value, choices, attributes = {}) {
  const list = element("select", attributes, choices.map(([value, label]) => element("option", { value }, label)));
  return Object.assign(list, { value });
}

export const datalist = (id, values) => element("datalist", { id }, [...new Set(values)].map((value) => element("option", { value })));

const authorField = () =>
  field("Your name", input(author(), { onchange: ({ target }) => localStorage.setItem(AUTHOR, target.value.trim()) }), "for the history; optional");

/** `change()` gives the notice to show. Meanwhile `control` is off, so that nothing is sent twice. */
export async function attempt(change, control, failure) {
  [control.disabled, failure.textContent] = [true, ""];
  try {
    announce(await change());
    return true;
  } catch (error) {
    failure.replaceChildren(...withCode(error.message));
    if (error.status === 403) announce(error.message); // a restart has made a new secret, so the page must offer to unlock
    return false;
  } finally {
    control.disabled = false;
  }
}

/** A button that makes one change, and beside it any refusal. */
export function changeButton(label, change, attributes) {
  const failure = failureLine();
  const button = link(label, () => attempt(change, button, failure), attributes);
  return [button, failure];
}

/** `extras(submit)` gives further buttons, which may submit another change. */
export function openDialog({ title, fields, action, change, extras = () => [], isEdit = true }) {
  const failure = failureLine();
  const submit = async (change) => (await attempt(change, controls, failure)) && dialog.close();
  const controls = element("fieldset", {},
    element("div.fields", {}, fields, isEdit && authorField()),
    element("footer", {},
      failure,
      element("div.buttons", {}, element("button.primary", {}, action), link("Cancel", () => dialog.close()), extras(submit)),
    ),
  );
  const onsubmit = (event) => {
    event.preventDefault();
    submit(change);
  };
  const dialog = element("dialog.card", { "aria-label": title, onclose: () => dialog.remove() },
    element("form", { onsubmit }, element("h3", {}, title), controls),
  );
  document.querySelector("dialog")?.remove();
  document.body.append(dialog);
  dialog.showModal();
}
