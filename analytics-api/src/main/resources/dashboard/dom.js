// Builds elements. A string only ever becomes a text node, so users' text cannot become markup.

/** `tag` may carry classes, as in 'p.note'. An attribute that starts with "on" is a listener. */
export function el(tag, attributes = {}, ...children) {
  const [name, ...classes] = tag.split('.');
  const element = document.createElement(name);
  element.classList.add(...classes);
  for (const [key, value] of Object.entries(attributes)) {
    if (key.startsWith('on')) element.addEventListener(key.slice(2), value);
    else if (value != null && value !== false) element.setAttribute(key, value === true ? '' : value);
  }
  element.append(...present(children));
  return element;
}

/** Replaces an element's children, and keeps the keyboard's place among them. */
export function fill(element, ...children) {
  const controls = () => [...element.querySelectorAll('a, button, input, select, summary')];
  const place = controls().indexOf(document.activeElement);
  element.replaceChildren(...present(children));
  if (place >= 0) (controls()[place] ?? controls().at(-1) ?? element.closest('[tabindex]'))?.focus({preventScroll: true});
}

const present = children => children.flat(Infinity).filter(child => child != null && child !== false);

/** `choices` are pairs of a value and its label. */
export function select(label, choices, chosen, onChoice) {
  return el('select', {'aria-label': label, onchange: event => onChoice(event.target.value)},
    choices.map(([value, text]) => el('option', {value, selected: value === chosen}, text)));
}

export function form(attributes, onSubmit, ...children) {
  const onsubmit = event => {
    event.preventDefault();
    onSubmit(new FormData(event.target));
  };
  return el('form', {...attributes, onsubmit}, children);
}

/** A bar whose length is a share from 0 to 1. */
export function bar(share) {
  const element = el('span.bar');
  element.style.setProperty('--share', share || 0);
  return element;
}

export const note = (...children) => el('p.note', {}, children);

/** Pairs of a name and its value. */
export const facts = pairs =>
  el('dl.facts', {}, pairs.map(([name, value]) => el('div', {}, el('dt', {}, name), el('dd', {}, value))));
