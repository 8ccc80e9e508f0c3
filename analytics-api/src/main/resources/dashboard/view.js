// All that the page shows is named by its URL, so each view is a link and Back undoes a step.
import {el} from './dom.js';

/** The changes that put the session list back on its first page, since a cursor belongs to one question. */
export const FIRST_PAGE = {cursor: null};

export const currentView = () => new URLSearchParams(location.search);

/** A change to null removes the parameter, and a list repeats it. */
function urlWith(changes) {
  const view = currentView();
  for (const [name, value] of Object.entries(changes)) {
    view.delete(name);
    [value ?? []].flat().forEach(each => view.append(name, each));
  }
  return view.size ? `/?${view}` : '/';
}

export function go(changes) {
  const url = urlWith(changes);
  if (url === location.pathname + location.search) return;
  history.pushState(null, '', url);
  dispatchEvent(new PopStateEvent('popstate'));
}

const changesOfLinks = new WeakMap();

/** A link to the current view with some changes. `tag` is as for `el`. */
export function link(tag, changes, attributes, ...children) {
  const onclick = event => {
    if (event.metaKey || event.ctrlKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    go(changes);
  };
  const anchor = el(tag, {...attributes, href: urlWith(changes), onclick}, children);
  changesOfLinks.set(anchor, changes);
  return anchor;
}

// Links outlive the view that they were drawn in.
addEventListener('popstate', () => {
  for (const anchor of document.links) {
    if (changesOfLinks.has(anchor)) anchor.href = urlWith(changesOfLinks.get(anchor));
  }
});
