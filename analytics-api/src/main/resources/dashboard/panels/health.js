// Whether each part of the pipeline keeps up.
import {el, note} from '../dom.js';
import {counted, duration, label} from '../format.js';
import {Panel} from '../panel.js';

export function health() {
  const panel = new Panel('health', {title: 'Pipeline', hiddenIfForbidden: true});
  return panel.showing(() => panel.show({path: '/status'}, ({data, meta}) => [
    el('p.verdict', {}, dot(meta.healthy), meta.summary),
    el('ul.parts', {}, [...Map.groupBy(data, row => row.part)].map(partOf)),
  ]));
}

const dot = healthy => el(healthy ? 'span.dot.good' : 'span.dot.bad', {role: 'img', 'aria-label': healthy ? 'Healthy' : 'Unhealthy'});

/** A part's partitions or shards in one line, with the details of those that are unwell or have no figures. */
function partOf([part, rows]) {
  const lags = rows.map(row => row.lag).filter(lag => lag != null);
  const delays = rows.map(row => row.behind_ms).filter(delay => delay != null);
  const unwell = rows.filter(row => !row.healthy);
  return el('li', {},
    el('div.step', {},
      el('span', {}, dot(unwell.length === 0), label(part)),
      el('span.muted.count', {}, [
        lags.length && `${counted(lags.reduce((sum, lag) => sum + lag), 'message')} waiting`,
        delays.length && `${duration(Math.max(...delays))} behind`,
      ].filter(Boolean).join(' · '))),
    (lags.length + delays.length > 0 ? unwell : rows).map(row => note(row.name === part ? '' : `${row.name}: `, row.detail)));
}
