// The address holds the query; the form changes the address, and the page shows what the address asks.
// A chosen name or suggestion is part of one question's address, so it ends with that question.

import { access, askForKey, learnAccess, takeSecret } from "./access.js";
import { addressOf, queryIn } from "./address.js";
import { answerCard, failureCard, waitingCard } from "./answer.js";
import { completeNames } from "./completion.js";
import { element, withCode } from "./elements.js";
import { time } from "./format.js";
import { historyCards } from "./history.js";
import { modelCard } from "./model.js";
import { replyTo } from "./reply.js";
import { Locked, examples, useKey } from "./server.js";
import { tableCards } from "./tables.js";
import { timelineCard } from "./timeline.js";
import { drawUpload } from "./upload.js";

const FLICKER_MS = 200; // a reply that is quicker takes the last one's place directly
const VIEWS = new Map([["tables", tableCards], ["history", historyCards]]); // in the place of a reply

const byId = (id) => document.getElementById(id);
const fields = byId("ask").elements;
const output = byId("reply");

let completed = []; // the entities that were picked while this question was typed
let pending = new AbortController();
let accessKnown;

const withChoice = (choices, { text, id }) => [...choices.filter((choice) => choice.text !== text), { text, id }];

function go(query) {
  const address = addressOf(query);
  if (address !== location.hash) history.pushState(null, "", address);
  byId("notice").textContent = "";
  return show();
}

/** The form has no place for an offset, so a time from the address stands until it is changed. */
function typedMoment() {
  const { as_of } = queryIn(location.hash);
  const typed = [fields.day.value, fields.day.value && fields.time.value];
  return as_of && `${momentFields(as_of)}` === `${typed}` ? as_of : typed.filter(Boolean).join("T");
}

const momentFields = (moment) => [moment.slice(0, 10), moment.slice(11, 16)];

function askTyped() {
  const shown = queryIn(location.hash);
  const question = fields.q.value.trim();
  const mode = fields.mode.checked ? fields.mode.value : undefined;
  const kept = question === shown.question && mode === shown.mode ? shown : { entities: [] };
  const entities = completed.filter(({ text }) => question.includes(text)).reduce(withChoice, kept.entities);
  go({ question, entities, mode, program: kept.program, as_of: typedMoment() });
}

async function refine(change) {
  const focused = document.activeElement.id;
  await go({ ...queryIn(location.hash), ...change });
  (byId(focused) ?? output).focus(); // the control that was used has been drawn anew, or is gone
}

const actions = {
  choose: (choice) => refine({ entities: withChoice(queryIn(location.hash).entities, choice) }),
  follow: (program) => refine({ program: JSON.stringify(program) }),
};

async function show() {
  pending.abort();
  const { signal } = (pending = new AbortController());
  const query = queryIn(location.hash);
  fill(query);
  output.ariaBusy = true;
  const waiting = setTimeout(() => signal.aborted || draw([waitingCard()]), FLICKER_MS);
  const view = VIEWS.get(query.view) ?? (query.question || query.program ? (signal) => replyCards(query, signal) : () => []);
  const cards = await accessKnown.then(() => view(signal)).catch(failureCards);
  clearTimeout(waiting);
  if (signal.aborted) return;
  draw(cards);
  drawUpload();
  const isHome = !query.view && !query.question && !query.program;
  byId("upload").hidden = !access.max_upload_bytes || !(query.view === "tables" || (isHome && access.is_demo));
  output.ariaBusy = false;
}

function draw(cards) {
  output.replaceChildren(...cards.filter(Boolean));
  byId("spoken").textContent = output.querySelector(".verdict")?.innerText ?? "";
}

function fill(query) {
  completed = [];
  fields.q.value = query.question;
  [fields.day.value, fields.time.value] = momentFields(query.as_of ?? "");
  fields.mode.checked = query.mode === fields.mode.value;
  summariseOptions();
  for (const link of document.querySelectorAll("header nav a")) link.ariaCurrent = link.hash === `#view=${query.view}` ? "page" : null;
  document.title = query.question ? `${query.question} · tsqa` : "tsqa";
}

/** They apply to the next question too, so they show while the options are closed. */
function summariseOptions() {
  const moment = typedMoment();
  const set = [moment && `“now” is ${time(moment)}`, fields.mode.checked && "the trained model alone"];
  byId("options-set").textContent = set.filter(Boolean).map((option) => ` · ${option}`).join("");
}

async function replyCards(query, signal) {
  const reply = await replyTo(query, signal);
  const understood = !["ambiguous", "not_understood"].includes(reply.status);
  return [answerCard(reply, query, actions), understood && timelineCard(reply), understood && reply.candidates && modelCard(reply)];
}

function failureCards(error) {
  if (!(error instanceof Locked)) {
    const { view } = queryIn(location.hash);
    return [failureCard(view ? "Could not load" : "Could not ask", error.message, () => refresh().then(() => output.focus()))];
  }
  askForKey(error.message);
  return [];
}

/** After anything that may change what the server holds, or what this tab may do. */
function refresh(next = show) {
  byId("unlock").hidden = true;
  accessKnown = learnAccess();
  showExamples();
  return next();
}

async function showExamples() {
  const questions = await examples().catch((error) => (error instanceof Locked ? failureCards(error) : []));
  const link = (question) => element("a", { href: addressOf({ question }) }, question);
  byId("examples").lastElementChild.replaceChildren(...questions.map((q) => element("li", {}, link(q))));
  byId("examples").hidden = !questions.length;
}

byId("ask").addEventListener("submit", (event) => {
  event.preventDefault();
  askTyped();
});
byId("unlock").addEventListener("submit", (event) => {
  event.preventDefault();
  useKey(byId("key").value.trim().replace(/^http.*#secret=/, ""));
  event.target.reset();
  fields.q.focus();
  refresh(queryIn(location.hash).view && !fields.q.value ? show : askTyped);
  accessKnown.then(() => access.needs_secret && askForKey("That is not the link of this start of the server."));
});
byId("examples").addEventListener("click", ({ target }) => target.href && output.focus({ preventScroll: true }));
byId("options").addEventListener("input", summariseOptions);
fields.mode.addEventListener("change", askTyped);
addEventListener("hashchange", () => {
  scrollTo(0, 0);
  byId("notice").textContent = "";
  if (takeSecret()) refresh();
  else show();
});
addEventListener("changed", async ({ detail }) => {
  const typed = fields.q.value;
  const shown = refresh();
  fields.q.value = typed;
  await shown;
  byId("notice").replaceChildren(...withCode(detail));
  if (document.activeElement === document.body) output.focus({ preventScroll: true }); // its control was drawn anew
});
completeNames(fields.q, byId("completions"), ({ id, label }) => {
  if (id !== label) completed = withChoice(completed, { text: label, id });
});
takeSecret();
if (!location.hash) fields.q.focus(); // on a phone, the keyboard would cover a shared answer
refresh();
