// Time as a number of days, and where it falls on the timeline.

import { dateParts, spell } from "./format.js";

const DAY_MS = 86_400_000;
const MOST_TICKS = 7;
const NARROWEST_DAYS = 6;

// Not Date.UTC, which takes the year 79 for 1979.
const dayOf = ([year, month = 1, day = 1]) => new Date(0).setUTCFullYear(year, month - 1, day) / DAY_MS;

function partsOf(day) {
  const date = new Date(day * DAY_MS);
  return [date.getUTCFullYear(), date.getUTCMonth() + 1, date.getUTCDate()];
}

const advanced = (parts, steps) => parts.with(-1, parts.at(-1) + steps);

/** From the first day of `start` to the end of `end`; a missing end lies infinitely far off. */
export const extent = ({ start, end }) => ({
  from: start ? dayOf(dateParts(start)) : -Infinity,
  to: end ? dayOf(advanced(dateParts(end), 1)) : Infinity,
});

export const isDated = ({ start, end }) => Boolean(start || end);

export const gap = (a, b) => Math.max(0, a.from - b.to, b.from - a.to);

export class Axis {
  /** Wide enough for every dated end, and for an open end to be seen running on towards today. */
  constructor(extents) {
    const days = extents.flatMap(({ from, to }) => [from, to]).filter(Number.isFinite);
    const [from, last] = [Math.min(...days), Math.max(...days)];
    const runsOn = extents.some((one) => one.from > -Infinity && one.to === Infinity);
    const to = runsOn ? Math.max(last, Math.min(Date.now() / DAY_MS, last + 10 * 365)) : last;
    const margin = Math.max((to - from) * 0.06, (NARROWEST_DAYS - (to - from)) / 2);
    this.from = from - margin;
    this.to = to + margin;
    this.decades = to - from > 20 * 365;
  }

  share(day) {
    return Math.min(1, Math.max(0, (day - this.from) / (this.to - this.from)));
  }

  /** The CSS variables that place an extent. */
  place({ from, to }) {
    return { "--from": this.share(from), "--to": this.share(to) };
  }

  /** Round days, months or years. */
  ticks() {
    const rough = (this.to - this.from) / MOST_TICKS;
    const years = [1, 10, 100, 1000, 10_000].flatMap((power) => [power, 2 * power, 5 * power]);
    const [precision, step] = [
      ...[1, 2, 7, 14].map((n) => [3, n, n]),
      ...[1, 2, 3, 6].map((n) => [2, n, n * 30]),
      ...years.map((n) => [1, n, n * 365]),
    ].find(([, , days]) => days >= rough);
    const [year, month, day] = partsOf(this.from);
    const first = [[year - (((year % step) + step) % step)], [year, month - ((month - 1) % step)], [year, month, day]];
    return Array.from({ length: MOST_TICKS + 3 }, (_, n) => dayOf(advanced(first[precision - 1], n * step)))
      .map((tick) => ({ share: this.share(tick), label: spell(partsOf(tick).slice(0, precision)) }))
      .filter(({ share }) => share > 0.03 && share < 0.97);
  }
}
