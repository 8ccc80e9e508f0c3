// Input that was not counted, by reason. A reason opens into examples.
import {bar, el, note} from '../dom.js';
import {moment, number} from '../format.js';
import {Panel} from '../panel.js';
import {link} from '../view.js';

export function rejections() {
  const panel = new Panel('rejections', {title: 'Rejected input', hiddenIfForbidden: true});
  panel.tools.append('Events');
  return panel.showing(({scope: {from, to, tz}}) => panel.show({path: '/rejected', query: {from, to, tz}}, ({data}) => {
    const most = Math.max(...data.map(row => row.count));
    return data.length === 0
      ? note('Nothing was rejected in this period.')
      : el('ol.ranking', {}, data.map(row => el('li', {}, link('a.ranked', {reason: row.reason}, {},
        bar(row.count / most),
        el('span.clipped', {}, row.reason, el('span.muted', {}, ` · last ${moment(row.last_seen)}`)),
        el('span.count', {}, number(row.count))))));
  }));
}
