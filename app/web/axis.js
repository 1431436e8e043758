// Time as a number of days, and where it falls on the timeline.

import { clock, dateParts, spell } from "./format.js";

const DAY_MS = 86_400_000;
const MOST_TICKS = 7;
const NARROWEST_DAYS = 6;
const NARROWEST_CLOCK_DAYS = 1 / 144;

// Not Date.UTC, which takes the year 79 for 1979.
const dayOf = ([year, month = 1, day = 1, hour = 0, minute = 0, second = 0]) =>
  new Date(0).setUTCFullYear(year, month - 1, day) / DAY_MS + (hour + minute / 60 + second / 3600) / 24;

function partsOf(day) {
  const date = new Date(Math.round(day * DAY_MS));
  return [date.getUTCFullYear(), date.getUTCMonth() + 1, date.getUTCDate(), date.getUTCHours(), date.getUTCMinutes()];
}

const advanced = (parts, steps) => parts.with(-1, parts.at(-1) + steps);

/** The widest that the dates allow. An open end lies infinitely far off, and an unknown one gives no length. */
export function extent({ start, end, ongoing }) {
  const last = end ?? (ongoing === false ? start : null);
  const [from, to] = [start?.split("/")[0], last?.split("/").at(-1)].map(dateParts);
  return {
    from: from ? dayOf(from) : -Infinity,
    to: to ? dayOf(advanced(to, 1)) : Infinity,
    hasClock: from?.length > 3 || to?.length > 3,
  };
}

export const isDated = ({ start, end }) => Boolean(start || end);

export const gap = (a, b) => Math.max(0, a.from - b.to, b.from - a.to);

export class Axis {
  /** Wide enough for every dated end, and for an open end to be seen running on towards today. */
  constructor(extents) {
    const days = extents.flatMap(({ from, to }) => [from, to]).filter(Number.isFinite);
    const [from, last] = [Math.min(...days), Math.max(...days)];
    const hasClock = extents.some((one) => one.hasClock);
    const runsOn = extents.some((one) => one.from > -Infinity && one.to === Infinity);
    const reach = hasClock ? (last - from) / 4 : 10 * 365;
    const to = runsOn ? Math.max(last, Math.min(Date.now() / DAY_MS, last + reach)) : last;
    const margin = Math.max((to - from) * 0.06, ((hasClock ? NARROWEST_CLOCK_DAYS : NARROWEST_DAYS) - (to - from)) / 2);
    this.from = from - margin;
    this.to = to + margin;
    this.decades = to - from > 20 * 365;
  }

  share(day) {
    return Math.min(1, Math.max(0, (day - this.from) / (this.to - this.from))) || 0;
  }

  /** The CSS variables that place an extent. */
  place({ from, to }) {
    return { "--from": this.share(from), "--to": this.share(to) };
  }

  /** Round minutes, hours, days, months or years. */
  ticks() {
    const rough = (this.to - this.from) / MOST_TICKS;
    const years = [1, 10, 100, 1000, 10_000, 100_000].flatMap((power) => [power, 2 * power, 5 * power]);
    const [precision, step] = [
      ...[2, 5, 15, 30].map((n) => [5, n, n / 1440]),
      ...[1, 2, 3, 6, 12].map((n) => [4, n, n / 24]),
      ...[1, 2, 7, 14].map((n) => [3, n, n]),
      ...[1, 2, 3, 6].map((n) => [2, n, n * 30]),
      ...years.map((n) => [1, n, n * 365]),
    ].find(([, , days]) => days >= rough) ?? [1, Infinity];
    const start = partsOf(this.from).slice(0, precision);
    const past = precision === 3 ? 0 : start.at(-1) - (precision === 2);
    const first = advanced(start, -(((past % step) + step) % step));
    return Array.from({ length: MOST_TICKS + 3 }, (_, n) => dayOf(advanced(first, n * step)))
      .map((tick) => ({ share: this.share(tick), label: label(partsOf(tick).slice(0, precision)) }))
      .filter(({ share }) => share > 0.03 && share < 0.97);
  }
}

/** Among times of day, midnight shows its date. */
const label = (parts) => (parts.slice(3).some(Boolean) ? clock(parts.slice(3)) : spell(parts.slice(0, 3)));
