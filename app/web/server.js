// Calls to the API. Paths are relative, so the page also works under a proxy's prefix.

const KEY = "tsqa-key"; // in the tab's own storage: never in the address, and gone with the tab
const PATIENCE_SECONDS = 30;
export const MOST_ANSWERS = 10_000;

export class Locked extends Error {}

export const useKey = (key) => sessionStorage.setItem(KEY, key);

async function call(path, signal, body) {
  const key = sessionStorage.getItem(KEY);
  const late = new AbortController();
  const timer = setTimeout(() => late.abort(), PATIENCE_SECONDS * 1000);
  let response, text;
  try {
    response = await fetch(path, {
      signal: AbortSignal.any([late.signal, signal].filter(Boolean)),
      method: body ? "POST" : "GET",
      body: body && JSON.stringify(body),
      headers: { "Content-Type": "application/json", ...(key && { Authorization: `Bearer ${key}` }) },
    });
    text = await response.text();
  } catch {
    throw new Error(late.signal.aborted ? `The server did not reply in ${PATIENCE_SECONDS} seconds.` : "The server cannot be reached.");
  } finally {
    clearTimeout(timer);
  }
  if (response.status === 401) throw new Locked(key ? "That API key was refused." : "This server needs an API key.");
  const isJson = response.headers.get("Content-Type")?.includes("json"); // a proxy's own page is not
  const content = isJson ? JSON.parse(text) : {};
  if (response.ok && isJson) return content;
  throw new Error(content.detail ?? `The server replied with status ${response.status}.`);
}

export const explain = (query, signal) => call("explain", signal, query);

export const run = (body, signal) => call("query", signal, body);

export const schema = (signal) => call("schema", signal);

export const examples = async () => (await call("examples")).examples;

export const entities = async (q, signal) =>
  (await call(`entities?${new URLSearchParams({ q, limit: 6 })}`, signal)).entities;
