// The address holds the query; the form changes the address, and the page shows what the address asks.

import { addressOf, queryIn } from "./address.js";
import { answerCard, failureCard } from "./answer.js";
import { completeNames } from "./completion.js";
import { element } from "./elements.js";
import { modelCard } from "./model.js";
import { Locked, examples, explain, useKey } from "./server.js";
import { timelineCard } from "./timeline.js";

const byId = (id) => document.getElementById(id);
const fields = byId("ask").elements;
const output = byId("reply");

let choices = []; // which entity a name means, where the user has said
let pending = new AbortController();

function remember({ text, id }) {
  choices = [...choices.filter((choice) => choice.text !== text), { text, id }];
}

function go(query) {
  const address = addressOf(query);
  if (address !== location.hash) history.pushState(null, "", address);
  return show();
}

function askTyped() {
  const question = fields.q.value.trim();
  const entities = choices.filter(({ text }) => question.includes(text));
  go({ question, entities, as_of: fields.as_of.value, mode: fields.mode.checked && fields.mode.value });
}

async function choose(choice) {
  const focused = document.activeElement.id;
  remember(choice);
  await go({ ...queryIn(location.hash), entities: choices });
  (byId(focused) ?? output).focus(); // the control that was used has been drawn anew, or is gone
}

async function show() {
  pending.abort();
  const { signal } = (pending = new AbortController());
  const query = queryIn(location.hash);
  fill(query);
  output.ariaBusy = true;
  const cards = query.question ? await explain(query, signal).then(replyCards).catch(failureCards) : [];
  if (signal.aborted) return;
  output.replaceChildren(...cards.filter(Boolean));
  output.ariaBusy = false;
  byId("spoken").textContent = output.querySelector(".verdict")?.innerText ?? "";
}

function fill(query) {
  choices = query.entities;
  fields.q.value = query.question;
  fields.as_of.value = query.as_of ?? "";
  fields.mode.checked = query.mode === fields.mode.value;
  byId("options").open ||= Boolean(query.as_of || query.mode);
  document.title = query.question ? `${query.question} · tsqa` : "tsqa";
}

function replyCards(reply) {
  const understood = !["ambiguous", "not_understood"].includes(reply.status);
  return [answerCard(reply, choose), understood && timelineCard(reply), understood && modelCard(reply)];
}

function failureCards(error) {
  if (!(error instanceof Locked)) return [failureCard(error.message)];
  byId("key-prompt").textContent = error.message;
  byId("unlock").hidden = false;
  byId("key").focus();
  return [];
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
  useKey(byId("key").value.trim());
  event.target.reset();
  event.target.hidden = true;
  fields.q.focus();
  showExamples();
  show();
});
byId("examples").addEventListener("click", ({ target }) => target.href && output.focus({ preventScroll: true }));
fields.mode.addEventListener("change", askTyped);
addEventListener("hashchange", () => {
  scrollTo(0, 0);
  show();
});
completeNames(fields.q, byId("completions"), ({ id, label }) => id !== label && remember({ text: label, id }));
if (!location.hash) fields.q.focus(); // on a phone, the keyboard would cover a shared answer
showExamples();
show();
