// Calls to the API. Paths are relative, so the page also works under a proxy's prefix.

const KEY = "tsqa-key"; // in the tab's own storage: never in the address, and gone with the tab

export class Locked extends Error {}

export const useKey = (key) => sessionStorage.setItem(KEY, key);

async function call(path, signal, body) {
  const key = sessionStorage.getItem(KEY);
  const response = await fetch(path, {
    signal,
    method: body ? "POST" : "GET",
    body: body && JSON.stringify(body),
    headers: { "Content-Type": "application/json", ...(key && { Authorization: `Bearer ${key}` }) },
  }).catch(() => {
    throw new Error("The server cannot be reached.");
  });
  if (response.ok) return response.json();
  if (response.status === 401) throw new Locked(key ? "That API key was refused." : "This server needs an API key.");
  const { detail } = await response.json().catch(() => ({})); // a proxy's error page is not JSON
  throw new Error(detail ?? `The server replied with status ${response.status}.`);
}

export const explain = (query, signal) => call("explain", signal, query);

export const examples = async () => (await call("examples")).examples;

export const entities = async (q, signal) =>
  (await call(`entities?${new URLSearchParams({ q, limit: 6 })}`, signal)).entities;
