// The period that a view covers.

const MINUTE = 60_000;
const DAY = 24 * 60 * MINUTE;
const DEFAULT = '7d';

export const ZONE = Intl.DateTimeFormat().resolvedOptions().timeZone;

/** Each is `count` of its `unit`, the last being the current one, so the period before it has the same rhythm. */
export const PERIODS = new Map([
  ['1h', {label: 'Last hour', count: 60, unit: 'minute', intervals: ['minute']}],
  ['24h', {label: 'Last 24 hours', count: 24, unit: 'hour', intervals: ['hour', 'minute']}],
  ['7d', {label: 'Last 7 days', count: 7 * 24, unit: 'hour', intervals: ['hour', 'day']}],
  ['14d', {label: 'Last 14 days', count: 14, unit: 'day', intervals: ['day', 'hour']}],
  ['30d', {label: 'Last 30 days', count: 30, unit: 'day', intervals: ['day', 'hour', 'week']}],
  ['90d', {label: 'Last 90 days', count: 90, unit: 'day', intervals: ['day', 'week', 'month']}],
  ['365d', {label: 'Last 365 days', count: 365, unit: 'day', intervals: ['week', 'day', 'month']}],
]);

/** The local date some days from today, as YYYY-MM-DD. */
export function dateFromToday(days) {
  const now = new Date();
  return new Date(Date.UTC(now.getFullYear(), now.getMonth(), now.getDate() + days)).toISOString().slice(0, 10);
}

function boundsOf({count, unit}) {
  if (unit === 'day') return {from: dateFromToday(1 - count), to: dateFromToday(0)};
  const now = new Date();
  const [start, length] = unit === 'hour' ? [now.setMinutes(0, 0, 0), 60 * MINUTE] : [now.setSeconds(0, 0), MINUTE];
  return {from: new Date(start - (count - 1) * length).toISOString(), to: new Date(start + length).toISOString()};
}

function intervalsBetween(from, to) {
  const days = (Date.parse(to) - Date.parse(from)) / DAY;
  if (days < 3) return ['hour', 'day'];
  return days < 100 ? ['day', 'hour', 'week'] : ['week', 'day', 'month'];
}

/** Its `name`, its `bounds` as the API takes them, and the `intervals` that suit it, the best first. */
export function periodOf(view) {
  if (view.has('from')) {
    const bounds = {from: view.get('from'), to: view.get('to') ?? dateFromToday(0)};
    return {name: 'custom', bounds, intervals: intervalsBetween(bounds.from, bounds.to)};
  }
  const name = PERIODS.has(view.get('period')) ? view.get('period') : DEFAULT;
  return {name, bounds: boundsOf(PERIODS.get(name)), intervals: PERIODS.get(name).intervals};
}

/** The changes to a view that choose a period by its name, or by `dates`. */
export const choosing = (name, dates = {}) => ({period: name, from: null, to: null, interval: null, cursor: null, ...dates});
