// Sessions by the values of one column. A click on a value filters the page by it.
import {bar, el, fill, note, select} from '../dom.js';
import {adding, conditionFor} from '../filters.js';
import * as format from '../format.js';
import {Panel, growingList} from '../panel.js';
import {go, link} from '../view.js';

const ROWS = 7;

/** `place` is which of the page's breakdowns it is. */
export function breakdown(place) {
  const panel = new Panel('breakdown', {title: 'Breakdown'});
  let drawnPicker;
  return panel.showing(({view, scope, window: {name, breakdowns}}) => {
    const shown = breakdowns.map((usual, index) => breakdowns.find(({column}) => column === view.getAll('by')[index]) ?? usual);
    const by = shown[place];
    panel.element.hidden = !by;
    if (!by) return;
    const names = shown.map(({column}) => column).slice(0, Math.max(place + 1, view.getAll('by').length));
    if (drawnPicker !== `${name} ${names}`) {
      drawnPicker = `${name} ${names}`;
      panel.element.ariaLabel = format.label(by.column);
      fill(panel.heading, select('Break down by', breakdowns.map(({column}) => [column, format.label(column)]), by.column,
        column => go({by: names.with(place, column)})));
      fill(panel.tools, 'Sessions');
    }
    const request = {path: '/metrics', query: {...scope, metrics: 'sessions', group_by: by.column, limit: ROWS}};
    panel.show(request, answer => answer.data.length === 0
      ? note('No sessions in this period.')
      : growingList('ol.ranking', request, answer, rows => rows.map(row => line(by, row, answer.data[0].sessions))));
  });
}

function line(by, row, most) {
  const value = row[by.column];
  return el('li', {}, link('a.ranked', adding(conditionFor(by, value)), {title: format.text(value)},
    bar(row.sessions / most),
    el(value == null ? 'span.clipped.muted' : 'span.clipped', {}, format.text(value)),
    el('span.count', {}, format.number(row.sessions))));
}
