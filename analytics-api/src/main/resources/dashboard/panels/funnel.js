// How many sessions or users take some steps in order, with a form to change the steps.
import {bar, el, form, note, select} from '../dom.js';
import {duration, number, percent} from '../format.js';
import {Panel} from '../panel.js';
import {go} from '../view.js';

const USUAL_STEPS = ['page_view', 'add_to_cart', 'checkout', 'purchase'];
const CONDITION = /[=<>]|\.\w+\(| in \[/;

export function funnel() {
  const panel = new Panel('funnel', {title: 'Funnel'});
  const steps = el('textarea', {name: 'steps', rows: 5, required: true, spellcheck: 'false'});
  const editor = form({class: 'editor', hidden: true}, apply,
    el('label', {}, 'One step on each line: an event’s name, or a condition such as ', el('code', {}, 'properties.price > 50'), steps),
    el('button.button', {}, 'Apply'));
  const edit = el('button.button', {type: 'button', 'aria-expanded': 'false', onclick: () => setEditing(editor.hidden)}, 'Edit steps');
  const within = select('Count', [['session', 'In a session'], ['user', 'By a user']], 'session', each => go({within: each}));
  panel.tools.append(within, edit);
  panel.body.before(editor);

  function setEditing(editing) {
    editor.hidden = !editing;
    edit.ariaExpanded = editing;
    (editing ? steps : edit).focus();
  }
  function apply(fields) {
    setEditing(false);
    go({step: fields.get('steps').split('\n').map(line => line.trim()).filter(Boolean)});
  }

  return panel.showing(({view, scope, window}) => {
    // Only the first window's events are kept with their sessions.
    panel.element.hidden = !window.isFirst;
    if (!window.isFirst) return;
    const chosen = view.has('step') ? view.getAll('step') : USUAL_STEPS;
    if (editor.hidden) steps.value = chosen.join('\n');
    within.value = view.get('within') === 'user' ? 'user' : 'session';
    within.hidden = !window.hasUsers;
    const body = {within: within.value, steps: chosen.map(step => CONDITION.test(step) ? {name: step, where: step} : step)};
    panel.show({path: '/funnels', query: scope, body}, ({data}) => data[0].count === 0
      ? note('Nobody took the first step, ', el('code', {}, chosen[0]), ', in this period. Edit the steps to name your own events.')
      : el('ol.steps', {}, data.map(stepOf)));
  });
}

const stepOf = (row, index) => el('li', {},
  el('div.step', {},
    el('b.clipped', {title: row.name}, row.name),
    el('span.muted.clipped', {}, index > 0 && row.count > 0 && `${percent(row.step_rate)} went on, in a median of ${duration(row.median_ms)}`),
    el('span.count', {}, number(row.count)),
    el('span.rate', {}, percent(row.rate))),
  el('div.track', {}, bar(row.rate)));
