// The sheet over the page that holds a session, a customer or rejected input.
import {el, fill} from '../dom.js';
import {go, link} from '../view.js';
import {examples} from './examples.js';
import {session} from './session.js';
import {timeline} from './timeline.js';

const CLOSED = {session: null, user: null, anonymous: null, reason: null};

export function drawer() {
  // The first that the view names is shown, so a session opens over its customer's timeline.
  const sheets = [
    {parameter: 'session', title: 'Session', ...session()},
    {parameter: 'user', title: 'Customer', ...timeline()},
    {parameter: 'reason', title: 'Rejected', ...examples()},
  ];
  const content = el('div.sheet', {tabindex: -1});
  const element = el('dialog', {
    'aria-labelledby': 'sheet-title',
    oncancel: () => go(CLOSED),
    onclick: event => event.target === element && go(CLOSED),
  }, content);
  let drawn;
  return {
    element,
    refresh: () => sheets.forEach(({panels}) => panels.forEach(panel => panel.refresh())),
    update(context) {
      const sheet = sheets.find(({parameter}) => context.view.has(parameter));
      const id = sheet && context.view.get(sheet.parameter);
      const title = sheet ? `${sheet.title} ${id} · Sessionizer` : 'Sessionizer';
      if (drawn !== title) {
        document.title = drawn = title;
        sheets.forEach(({panels}) => panels.forEach(panel => panel.clear()));
        if (!sheet) return element.close();
        fill(content,
          el('header', {},
            el('h2', {id: 'sheet-title'}, el('span.name', {}, sheet.title), ' ', id),
            link('a.close', CLOSED, {'aria-label': 'Close'}, '×')),
          sheet.panels.map(panel => panel.element));
        if (!element.open) element.showModal();
        content.focus();
      }
      sheet?.show(id, context);
    },
  };
}
