// The API's values, as people write them.

const DATE = /^(-?\d{4,})(?:-(\d\d)(?:-(\d\d)(?:T(\d\d):(\d\d)(?::(\d\d))?(Z|[+-][\d:]+)?)?)?)?$/;
const BEFORE_CHRIST = /(?<![\p{L}\p{N}])-(?:\d{4,}(?:-\d\d){1,2}|0\d{3})(?!\d)/gu; // no number is written so
const MONTHS = "January February March April May June July August September October November December".split(" ");
const DATE_UNITS = { Y: "year", M: "month", W: "week", D: "day" };
const CLOCK_UNITS = { H: "hour", M: "minute", S: "second" };

/** `[year, month, day, hour, minute, second]` on the date's own clock, as far as its precision goes. */
export const dateParts = (iso) => DATE.exec(iso)?.slice(1, 7).filter(Boolean).map(Number);

export const clock = ([hour, minute = 0, second]) =>
  [hour, minute, ...(second ? [second] : [])].map((part) => `${part}`.padStart(2, "0")).join(":");

export function spell([year, month, day, ...time], monthLetters = 3) {
  const name = MONTHS[month - 1]?.slice(0, monthLetters);
  return [day, name, year > 0 ? year : `${1 - year} BC`, time.length && clock(time)].filter(Boolean).join(" ");
}

/** One end of a fact, which may be known only by its bounds. */
function date(iso, monthLetters) {
  const [first, last] = iso.split("/").map((side) => DATE.test(side) && spell(dateParts(side), monthLetters));
  if (!iso.includes("/")) return first || iso;
  return first && last ? `${first}/${last}` : first ? `${first} or later` : `${last} or earlier`;
}

const isOneDay = (...ends) => ends.every((iso) => dateParts(iso)?.length > 3 && iso.startsWith(ends[0].split("T")[0]));

/** With no end, `ongoing: false` says that the end is unknown. */
export function interval({ start, end, ongoing }, monthLetters) {
  const [from, to] = [start, end].map((iso) => iso && date(iso, monthLetters));
  if (from && from === to) return from;
  if (from && to) return `${from} – ${isOneDay(start, end) ? clock(dateParts(end).slice(3)) : to}`;
  if (from) return ongoing === false ? `${from} – unknown` : `from ${from}`;
  return to ? `until ${to}` : "undated";
}

/** A date, or an interval with `..` for an open end. Any other time is as the table wrote it. */
export function time(iso, monthLetters) {
  const sides = iso.split("/");
  if (sides.length > 2 || !sides.every((side) => side === ".." || DATE.test(side))) return iso;
  const [start, end = start] = sides.map((side) => (side === ".." ? null : side));
  const zone = DATE.exec(end ?? start)?.[7];
  return interval({ start, end }, monthLetters) + (zone ? ` UTC${zone.replace(/Z|\+00:00/, "")}` : "");
}

/** The server's sentences have ISO dates, in which 45 BC is -0044. */
export const prose = (text) => text.replace(BEFORE_CHRIST, (iso) => date(iso));

function duration(iso) {
  const [days, hours = ""] = iso.split("T");
  const amounts = (text, units) => [...text.matchAll(/(\d+)(\D)/g)].map(([, n, unit]) => counted(Number(n), units[unit]));
  return [...amounts(days, DATE_UNITS), ...amounts(hours, CLOCK_UNITS)].join(", ");
}

/** Grouped from five digits on, since a year or a code may be a number too. */
function number(digits, unit = "") {
  const isMoney = /\p{Sc}$/u.test(unit);
  const places = isMoney && /\.\d$/.test(digits) ? { minimumFractionDigits: 2 } : { maximumSignificantDigits: 15 };
  const text = new Intl.NumberFormat("en", { ...places, useGrouping: unit ? "always" : "min2" }).format(digits);
  if (isMoney) return text.replace(/^-?/, (sign) => sign + unit);
  return /^([%‰°]|$)/.test(unit) ? text + unit : `${text} ${unit}`;
}

/** Only an entity has an id, and the embeddings may rank entities and dates in one reply. */
export function answerValue({ value, id }, type, unit) {
  if (id) return value;
  if (type === "count") return Number(value).toLocaleString("en");
  if (type === "number") return number(value, unit);
  if (type === "boolean") return value === "yes" ? "Yes" : "No";
  return type === "duration" ? duration(value) : time(value, Infinity);
}

export const counted = (n, one, many = `${one}s`) => `${n.toLocaleString("en")} ${n === 1 ? one : many}`;

export const bytes = (n) =>
  n < 1e6 ? counted(n, "byte") : `${(n / 1e6).toLocaleString("en", { maximumFractionDigits: 1 })} MB`;

export const percent = (share) => (share < 0.005 ? "<1%" : share >= 0.995 ? ">99%" : `${Math.round(share * 100)}%`);
