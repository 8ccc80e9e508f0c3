// A view's filters are the API's own conditions. These write the ones that a click adds, and read them back.
import * as format from './format.js';
import {FIRST_PAGE, currentView} from './view.js';

/** JSON's constants are also CEL's, with the same escapes. */
export function conditionFor({column, list}, value) {
  if (!list) return `${column} == ${JSON.stringify(value)}`;
  return value == null ? `size(${column}) == 0` : `${JSON.stringify(value)} in ${column}`;
}

export const adding = condition => ({filter: [...new Set([...currentView().getAll('filter'), condition])], ...FIRST_PAGE});

export const removing = condition => ({filter: currentView().getAll('filter').filter(each => each !== condition), ...FIRST_PAGE});

/** The words for a chip, and its value. A condition that no click made stands as it was typed. */
export function describe(condition) {
  const {column, constant} = (/^(?<column>\w+) == (?<constant>.+)$/s.exec(condition) ?? /^(?<constant>.+) in (?<column>\w+)$/s.exec(condition))?.groups ?? {};
  try {
    const value = JSON.parse(constant);
    return column === 'duration_band'
      ? ['Duration is ', bandLabel(value)]
      : [`${format.label(column)} is `, format.text(value)];
  } catch {
    return ['', condition];
  }
}

/** Where each value of `duration_band` starts. */
export const BANDS = [0, 10, 30, 60, 180, 600, 1800, 3600].map(seconds => seconds * 1000);

export function bandLabel(start) {
  const end = BANDS.find(band => band > start);
  if (end === undefined) return `${format.duration(start)}+`;
  return start === 0 ? `<${format.duration(end)}` : `${format.duration(start)}–${format.duration(end)}`;
}
