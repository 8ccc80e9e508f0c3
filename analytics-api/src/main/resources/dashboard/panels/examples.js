// The latest input that was rejected for one reason.
import {el, note} from '../dom.js';
import {exact} from '../format.js';
import {Panel, growingList} from '../panel.js';

const ROWS = 20;

export function examples() {
  const panel = new Panel('examples', {tag: 'section'});
  return {
    panels: [panel],
    show(reason, {scope: {from, to, tz}}) {
      const request = {path: '/rejected', query: {reason, from, to, tz, limit: ROWS}};
      panel.show(request, answer => answer.data.length === 0
        ? note('Nothing was rejected for this reason in this period.')
        : growingList('ol.trail', request, answer, rows => rows.map(exampleOf)));
    },
  };
}

const exampleOf = row => el('li', {}, el('div.visit', {},
  el('b', {}, row.detail), el('time.muted', {datetime: row.arrived_at}, exact(row.arrived_at)), el('pre', {}, row.payload)));
