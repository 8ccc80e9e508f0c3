// A histogram of how long sessions last. A click on a band filters the page by it.
import {bar, el, note} from '../dom.js';
import {BANDS, adding, bandLabel, conditionFor} from '../filters.js';
import {compact, counted, number} from '../format.js';
import {Panel} from '../panel.js';
import {link} from '../view.js';

const LEAST_ROUNDED = 10_000;

export function durations() {
  const panel = new Panel('durations', {title: 'Duration'});
  return panel.showing(({scope}) =>
    panel.show({path: '/metrics', query: {...scope, metrics: 'sessions', group_by: 'duration_band'}}, ({data}) =>
      data.length === 0 ? note('No sessions in this period.') : el('div.histogram', {}, BANDS.map(band => column(band, data)))));
}

function column(band, rows) {
  const sessions = rows.find(row => row.duration_band === band)?.sessions ?? 0;
  const title = `${bandLabel(band)}: ${counted(sessions, 'session')}`;
  return link('a', adding(conditionFor({column: 'duration_band'}, band)), {title, 'aria-label': title},
    el('span.count', {}, sessions < LEAST_ROUNDED ? number(sessions) : compact(sessions)), bar(sessions / rows[0].sessions), el('span.band', {}, bandLabel(band)));
}
