// Completes the name at the caret, in the middle of a question: an ARIA combobox.

import { element } from "./elements.js";
import { prose } from "./format.js";
import { entities } from "./server.js";

const PAUSE_MS = 120;
const SHORTEST = 3;
const MOST = 6;
const ASKING_WORDS = /^(who|what|when|which|how|was|were|did|the|and|for|before|after|during|first|last)$/i;
const WORD = /[\p{L}\p{N}][\p{L}\p{N}\p{M}]*/gu;

const wordsOf = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase().match(WORD) ?? [];

/** The last word of `typed`, then the last two, and so on. */
const endings = (typed) => [...typed.matchAll(/[\p{L}\p{N}]\S*/gu)].map(({ index }) => typed.slice(index)).reverse();

/** The label's words after those of `phrase`, which may skip some and stop short; null if it has another word. */
function wordsAfter(phrase, label) {
  const [typed, left] = [wordsOf(phrase), wordsOf(label)];
  for (const [n, word] of typed.entries()) {
    const place = left.findIndex((own) => (n < typed.length - 1 ? own === word : own.startsWith(word)));
    if (place < 0) return null;
    left.splice(0, place + 1);
  }
  return left;
}

/** How much of the text after the caret is the same name: the rest of its word, and any of the label's next words. */
function tailLength(after, phrase, label) {
  let length = after.match(/^[\p{L}\p{N}\p{M}]*/u)[0].length;
  for (const { 0: word, index } of after.matchAll(WORD)) {
    if (index < length) continue;
    const goesOn = /^[\s.-]+$/.test(after.slice(length, index));
    if (!goesOn || !wordsAfter(phrase + after.slice(0, length), label)?.includes(wordsOf(word)[0])) break;
    length = index + word.length;
  }
  return length;
}

/** Where a name begins is unknown, so several endings are looked up, and the longest that fits ranks first. */
async function suggestions(typed, signal) {
  const phrases = endings(typed);
  if (!phrases.length || ASKING_WORDS.test(phrases[0]) || /[\s?]$/.test(typed)) return [];
  const queries = phrases.slice(0, 3).filter((phrase) => phrase.length >= SHORTEST).reverse();
  const found = await Promise.all(queries.map((query) => entities(query, signal)));
  // The server also knows "Jack Kenn", by an alias. It skips small words, which a capital tells from a name's own.
  const isAlias = (phrase, { id }) =>
    /^\p{Lu}/u.test(phrase) && phrase !== phrases.at(-1) && found[queries.indexOf(phrase)]?.some((one) => one.id === id);
  return [...new Map(found.flat().map((entity) => [entity.id, entity])).values()]
    .map((entity) => {
      const replaces = phrases.findLast((phrase) => wordsAfter(phrase, entity.label) || isAlias(phrase, entity));
      return { entity, replaces: replaces ?? phrases[0] };
    })
    .filter(({ replaces }) => replaces.length >= SHORTEST)
    .sort((a, b) => b.replaces.length - a.replaces.length)
    .slice(0, MOST);
}

export function completeNames(input, list, onPick) {
  let offered = [];
  let active = -1;
  let pending = new AbortController();
  let pause;

  function offer(items) {
    offered = items;
    list.replaceChildren(...items.map(option));
    list.hidden = !items.length;
    input.ariaExpanded = items.length > 0;
    activate(-1);
  }

  function option(item, n) {
    const { label, description } = item.entity;
    const attributes = { id: `completion-${n}`, role: "option", onclick: () => pick(item) };
    return element("li", attributes, element("span", {}, label), description && element("small", {}, prose(description)));
  }

  function activate(n) {
    active = n;
    [...list.children].forEach((node, m) => (node.ariaSelected = m === n));
    input.setAttribute("aria-activedescendant", list.children[n]?.id ?? "");
  }

  function cancel() {
    clearTimeout(pause);
    pending.abort();
  }

  function close() {
    cancel();
    offer([]);
  }

  function pick({ entity, replaces, caret }) {
    const [start, end] = [caret - replaces.length, input.selectionStart];
    const tail = tailLength(input.value.slice(end), input.value.slice(start, end), entity.label);
    input.setRangeText(entity.label, start, end + tail, "end");
    close();
    onPick(entity);
  }

  async function suggest() {
    const { signal } = (pending = new AbortController());
    const caret = input.selectionStart;
    // A failure here is not shown: asking will meet the same one and explain it.
    const items = await suggestions(input.value.slice(0, caret), signal).catch(() => []);
    if (!signal.aborted) offer(items.map((item) => ({ ...item, caret })));
  }

  input.addEventListener("input", () => {
    cancel();
    activate(-1);
    pause = setTimeout(suggest, PAUSE_MS);
  });
  input.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step && offered.length) {
      event.preventDefault();
      activate(active < 0 && step < 0 ? offered.length - 1 : (active + step + offered.length) % offered.length);
    } else if (active >= 0 && ["Enter", "Tab"].includes(event.key)) {
      event.preventDefault();
      pick(offered[active]);
    } else if (["Escape", "Enter", "ArrowLeft", "ArrowRight", "Home", "End"].includes(event.key)) {
      close();
    }
  });
  input.addEventListener("blur", close);
  input.addEventListener("pointerdown", close);
  list.addEventListener("mousedown", (event) => event.preventDefault()); // keeps the focus in the box
}
