// What this tab may change, and the key or secret that it holds.

import { link } from "./elements.js";
import { permissions, useKey } from "./server.js";

/** The reply of `GET /access`; empty until it has come. */
export const access = {};

export const mayEdit = () => access.edit_refusal === null;

export const mayUpload = () => access.upload_refusal === null;

/** A failure is not shown: asking will meet the same one and explain it. */
export const learnAccess = async () => Object.assign(access, await permissions().catch(() => ({})));

/** Takes the secret out of the address at once, so that no copied link or bookmark has it. */
export function takeSecret() {
  const fields = new URLSearchParams(location.hash.slice(1));
  if (!fields.has("secret")) return false;
  useKey(fields.get("secret").replace(/[^\w-]/g, ""));
  fields.delete("secret");
  history.replaceState(null, "", fields.size ? `#${fields}` : location.pathname);
  return true;
}

export function askForKey(prompt) {
  document.getElementById("key-prompt").textContent = prompt;
  document.getElementById("unlock").hidden = false;
  document.getElementById("key").focus();
}

export const unlockButton = (label) =>
  access.needs_secret && link(label, () => askForKey("Paste the link that tsqa serve printed when it started."));

/** Has the page load again what the server holds and what this tab may do, and then show `notice`. */
export const announce = (notice) => dispatchEvent(new CustomEvent("changed", { detail: notice }));
