// Asks the Analytics API. A refusal is thrown as an Error with the API's own words and a `status`.
import {authorization, renew} from './auth.js';

/** A request is a `path` under /v1, with a `query` and, for a POST, a `body`. */
export async function ask({path, query = {}, body}, signal) {
  const parameters = new URLSearchParams(
    Object.entries(query).flatMap(([name, value]) => [value ?? []].flat().map(each => [name, each])));
  const response = await fetch(`/v1${path}?${parameters}`, {
    signal,
    method: body ? 'POST' : 'GET',
    headers: {...authorization(), ...(body && {'Content-Type': 'application/json'})},
    body: body && JSON.stringify(body),
  }).catch(cause => {
    throw new Error('The server cannot be reached.', {cause});
  });
  if (response.ok) return response.json();
  if (response.status === 401) await renew();
  const problem = await response.json().catch(() => ({}));
  throw Object.assign(new Error(problem.detail ?? `The server answered ${response.status}.`), {status: response.status});
}
