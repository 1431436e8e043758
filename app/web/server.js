// Calls to the API. Paths are relative, so the page also works under a proxy's prefix.

const KEY = "tsqa-key"; // in the tab's own storage: never in the address, and gone with the tab
const PATIENCE_SECONDS = 30;
const BUILD_SECONDS = 1800;
export const MOST_ANSWERS = 10_000;

export class Locked extends Error {}

export const useKey = (key) => sessionStorage.setItem(KEY, key);

const authorization = (key = sessionStorage.getItem(KEY)) => (key ? { Authorization: `Bearer ${key}` } : {});

function contentOf(status, type, text) {
  if (status === 401) throw new Locked(sessionStorage.getItem(KEY) ? "That API key was refused." : "This server needs an API key.");
  const isJson = type?.includes("json"); // a proxy's own page is not
  const content = isJson ? JSON.parse(text) : {};
  if (status === 200 && isJson) return content;
  throw Object.assign(new Error(content.detail ?? `The server replied with status ${status}.`), { status });
}

async function call(method, path, { signal, body, query = {}, seconds = PATIENCE_SECONDS } = {}) {
  const late = AbortSignal.timeout(seconds * 1000);
  const search = new URLSearchParams(Object.entries(query).filter(([, value]) => value !== undefined));
  let response, text;
  try {
    response = await fetch(search.size ? `${path}?${search}` : path, {
      signal: AbortSignal.any([late, signal].filter(Boolean)),
      method,
      body: body && JSON.stringify(body),
      headers: { "Content-Type": "application/json", ...authorization() },
    });
    text = await response.text();
  } catch {
    throw new Error(late.aborted ? `The server did not reply in ${seconds} seconds.` : "The server cannot be reached.");
  }
  return contentOf(response.status, response.headers.get("Content-Type"), text);
}

/** By XMLHttpRequest, since `fetch` does not say how much has been sent. */
export async function upload(files, options, onprogress, signal) {
  const [request, form] = [new XMLHttpRequest(), new FormData()];
  for (const file of files) form.append("files", file);
  form.append("options", JSON.stringify(options));
  request.open("POST", "sources");
  for (const header of Object.entries(authorization())) request.setRequestHeader(...header);
  request.upload.onprogress = ({ loaded, total }) => onprogress(loaded / total);
  signal.onabort = () => request.abort();
  await new Promise((done) => {
    request.onloadend = done;
    request.send(form);
  });
  if (!request.status) throw new Error("The upload broke off: the server cannot be reached, or a file cannot be read or has changed since it was chosen.");
  return contentOf(request.status, request.getResponseHeader("Content-Type"), request.responseText);
}

export const explain = (body, signal) => call("POST", "explain", { body, signal });
export const run = (body, signal) => call("POST", "query", { body, signal });
export const schema = (signal) => call("GET", "schema", { signal });
export const examples = async () => (await call("GET", "examples")).examples;
export const entities = async (q, signal) => (await call("GET", "entities", { query: { q, limit: 6 }, signal })).entities;

export const permissions = () => call("GET", "access");
export const sources = (signal) => call("GET", "sources", { signal });
export const rebuild = (body) => call("PATCH", "sources", { body, seconds: BUILD_SECONDS });
export const removeSource = (name) => call("DELETE", `sources/${encodeURIComponent(name)}`, { seconds: BUILD_SECONDS });

export const addFact = (fact, author) => call("POST", "facts", { body: { facts: [fact], author } });
export const correctFact = (id, body) => call("PATCH", `facts/${id}`, { body });
export const removeFact = (id, author) => call("DELETE", `facts/${id}`, { query: { author } });
export const aliases = async (signal) => (await call("GET", "aliases", { signal })).aliases;
export const teach = (body) => call("POST", "aliases", { body });
export const forget = (query) => call("DELETE", "aliases", { query });
export const edits = (offset, signal) => call("GET", "history", { query: { offset }, signal });
export const undo = (number, author) => call("POST", `history/${number}/undo`, { query: { author } });
