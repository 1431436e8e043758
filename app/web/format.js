// The API's ISO values, as people write them.

const DATE = /^(-?\d{4,})(?:-(\d\d))?(?:-(\d\d))?$/;
const MONTHS = "January February March April May June July August September October November December".split(" ");
const UNITS = { Y: "year", M: "month", D: "day" };

/** `[year, month, day]`, as far as the date's precision goes. */
export const dateParts = (iso) => DATE.exec(iso).slice(1).filter(Boolean).map(Number);

export function spell([year, month, day], monthLetters = 3) {
  const name = MONTHS[month - 1]?.slice(0, monthLetters);
  return [day, name, year > 0 ? year : `${1 - year} BC`].filter(Boolean).join(" ");
}

export function interval({ start, end }, monthLetters) {
  const [from, to] = [start, end].map((iso) => iso && spell(dateParts(iso), monthLetters));
  if (from && to) return from === to ? from : `${from} – ${to}`;
  return from ? `from ${from}` : to ? `until ${to}` : "undated";
}

/** A date, or an interval with `..` for an open end. */
export function time(iso, monthLetters) {
  const [start, end = start] = iso.split("/").map((side) => (DATE.test(side) ? side : null));
  return interval({ start, end }, monthLetters);
}

/** Only an entity has an id, and the model may rank entities and dates in one reply. */
export function answerValue({ value, id }, type) {
  if (id) return value;
  if (type === "count") return Number(value).toLocaleString("en");
  if (value === "yes" || value === "no") return value === "yes" ? "Yes" : "No";
  if (!value.startsWith("P")) return time(value, Infinity);
  return [...value.matchAll(/(\d+)([YMD])/g)].map(([, n, unit]) => counted(Number(n), UNITS[unit])).join(", ");
}

export const counted = (n, one, many = `${one}s`) => `${n.toLocaleString("en")} ${n === 1 ? one : many}`;

export const percent = (share) => (share < 0.005 ? "<1%" : `${Math.round(share * 100)}%`);
