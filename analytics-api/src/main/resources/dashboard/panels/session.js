// One session: its columns and its events.
import {el, facts, note} from '../dom.js';
import * as format from '../format.js';
import {Panel, growingList} from '../panel.js';
import {link} from '../view.js';
import {cell} from '../windows.js';

const EXTENT = ['duration_ms', 'event_count', 'end_reason'];

export const statusOf = ({status}) => el(status === 'open' ? 'span.tag.good' : 'span.tag', {}, status);

export function customerLink({user_id: user, anonymous_id: device}) {
  const changes = {user: user ?? device, anonymous: user == null ? 'true' : null, session: null};
  return changes.user == null ? format.text(null) : link(user == null ? 'a.muted' : 'a', changes, {}, changes.user);
}

export function session() {
  const summary = new Panel('session', {tag: 'section'});
  const events = new Panel('events', {title: 'Events', tag: 'section', hiddenIfForbidden: true});
  return {
    panels: [summary, events],
    show(id, {scope, window}) {
      const path = `/sessions/${encodeURIComponent(id)}`;
      summary.show({path, query: {window: scope.window}}, ({data}) => describe(data, window));
      const request = {path: `${path}/events`, query: {window: scope.window}};
      events.show(request, answer => answer.data.length === 0
        ? note('Its events have not reached history yet.')
        : growingList('ol.trail', request, answer, rows => rows.map(eventOf)));
    },
  };
}

function describe(row, {columns, hasUsers}) {
  const shown = columns.filter(({column, kind}) =>
    kind === 'standard' ? EXTENT.includes(column) : !['user_id', 'anonymous_id'].includes(column) && column in row);
  return facts([
    ...hasUsers ? [['Customer', customerLink(row)]] : [],
    ['Status', [statusOf(row), row.late && el('span.tag', {}, 'late')]],
    ['Started', format.moment(row.started_at)],
    ...shown.map(column => [format.label(column.column), cell(column, row[column.column])]),
  ]);
}

/** The payload is shown as it was sent, since parsing it could round its numbers. */
const eventOf = ({timestamp, event, payload}) => el('li', {}, el('details', {},
  el('summary', {},
    el('time.muted', {datetime: timestamp}, format.clock(timestamp)),
    el('b.clipped', {}, event ?? '(unnamed)'),
    el('span.muted.clipped', {}, urlIn(payload))),
  el('pre', {}, payload)));

function urlIn(payload) {
  try {
    const sent = JSON.parse(payload);
    return [sent.properties?.url, sent.context?.page?.url, sent.url].find(url => typeof url === 'string');
  } catch {
    return null;
  }
}
