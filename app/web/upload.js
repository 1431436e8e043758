// Files that are dropped anywhere on the page or chosen, on their way to the server.

import { access, announce, mayUpload, unlockButton } from "./access.js";
import { element, failureLine, link, withCode } from "./elements.js";
import { bytes } from "./format.js";
import { inFormWords, optionFields } from "./options.js";
import { sources, upload } from "./server.js";

const card = document.getElementById("upload");
const invitation = element("div.invitation");
const outcome = element("div.sending", { "aria-live": "polite" });
const picker = element("input", { type: "file", multiple: "", hidden: "", onchange: () => take(picker.files) });
let isSending = false;

export function drawUpload() {
  const heading = access.is_demo ? "This is the demo. Ask about your own spreadsheets instead" : "Add spreadsheets";
  invitation.replaceChildren(...[
    element("div", {},
      element("h3", {}, heading),
      element("p.hint", {}, mayUpload()
        ? `Drop CSV, xlsx, JSON or Parquet files here, up to ${bytes(access.max_upload_bytes)} at a time.${access.is_demo ? "" : " A file replaces one of the same name."}`
        : withCode(access.upload_refusal ?? "")),
    ),
    mayUpload() ? element("button.primary", { type: "button", onclick: () => picker.click() }, "Choose files") : unlockButton("Paste the link"),
  ].filter(Boolean));
}

function take(list) {
  const files = [...list];
  picker.value = ""; // so that the same file can be chosen again, once it is mended
  if (!files.length || isSending) return;
  if (!location.hash.includes("view=tables")) location.hash = "view=tables";
  const size = files.reduce((sum, file) => sum + file.size, 0);
  if (!mayUpload()) return refuse(access.upload_refusal ?? "The server has not said that it takes uploads.");
  if (size > access.max_upload_bytes) return refuse(`That is ${bytes(size)}, and an upload may have ${bytes(access.max_upload_bytes)}. Larger files go through \`tsqa build\`.`);
  send(files, {});
}

async function send(files, options) {
  const names = files.map(({ name }) => name).join(", ");
  const cancel = new AbortController();
  const [label, bar, stop] = [element("p", {}, `Sending ${names}…`), element("progress", { value: 0, "aria-label": "Upload" }), link("Cancel", () => cancel.abort())];

  function onprogress(share) {
    bar.value = share;
    if (share < 1) return;
    label.textContent = `Reading ${names}…`;
    bar.removeAttribute("value");
    stop.remove();
  }

  isSending = true;
  outcome.replaceChildren(label, bar, stop);
  try {
    await upload(files, options, onprogress, cancel.signal);
    outcome.replaceChildren();
    announce(`Added ${names}. Check below how each table was read, or ask a question.`);
  } catch (error) {
    if (cancel.signal.aborted) outcome.replaceChildren();
    else if (error.status === 422) await offerOptions(files, options, error);
    else refuse(error.message, link("Try again", () => send(files, options)));
  } finally {
    isSending = false;
  }
}

const refuse = (message, ...more) => outcome.replaceChildren(failureLine(withCode(message)), ...more);

/** The files are still at hand, so an option that they need does not mean choosing them again. */
async function offerOptions(files, tried, error) {
  const remembered = (await sources().catch(() => ({}))).options;
  const { fields, changes, namedIn } = optionFields({ ...remembered, ...tried }, [], "retry");
  const onsubmit = (event) => {
    event.preventDefault();
    send(files, { ...tried, ...changes() });
  };
  const form = element("form", { onsubmit }, fields,
    element("div.buttons", {}, element("button.primary", {}, "Try again"), link("Cancel", () => outcome.replaceChildren())),
  );
  const said = inFormWords(error.message);
  const wanted = namedIn(said);
  refuse(`Nothing was added. ${said}`, element("details", wanted ? { open: "" } : {}, element("summary", {}, "Say how to read it"), form));
  wanted?.focus();
}

card.append(invitation, picker, outcome);
for (const type of ["dragover", "dragleave", "drop"]) {
  addEventListener(type, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault(); // else the browser leaves the page for the file
    document.body.classList.toggle("dropping", type === "dragover");
    if (type === "drop") take(event.dataTransfer.files);
  });
}
