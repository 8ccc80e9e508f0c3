// Signs in with an authorization code and PKCE. The token lasts as long as the tab.

const TOKEN = 'sessionizer.token';
const ATTEMPT = 'sessionizer.sign-in';
const REDIRECT_URI = `${location.origin}/`;
/** A token that is refused this soon was never good, and asking for another would loop. */
const FRESH_MILLIS = 60_000;

let settings = {enabled: false};
let leaving;

const stored = key => JSON.parse(sessionStorage.getItem(key));
const base64Url = bytes =>
  btoa(String.fromCharCode(...new Uint8Array(bytes))).replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '');
const randomText = () => base64Url(crypto.getRandomValues(new Uint8Array(32)));

/** Resolves once requests can be made. If the browser must first visit the authority, it never does. */
export async function signIn() {
  const response = await fetch('/auth.json');
  if (!response.ok) throw new Error(`The server answered ${response.status} when asked how to sign in.`);
  settings = await response.json();
  if (!settings.enabled) return;
  const reply = new URLSearchParams(location.search);
  if (reply.has('state')) await redeem(reply);
  else if (!stored(TOKEN)) await (leaving ??= visitAuthority());
}

export function authorization() {
  const token = settings.enabled && stored(TOKEN);
  return token ? {Authorization: `Bearer ${token.value}`} : {};
}

/** After a 401. It returns only if signing in again would not help. */
export async function renew() {
  if (!settings.enabled) return;
  const token = stored(TOKEN);
  if (!token || Date.now() - token.since > FRESH_MILLIS) await (leaving ??= visitAuthority());
}

async function visitAuthority() {
  if (!isSecureContext) throw new Error('Signing in needs HTTPS.');
  const attempt = {state: randomText(), verifier: randomText(), view: location.search};
  sessionStorage.removeItem(TOKEN);
  sessionStorage.setItem(ATTEMPT, JSON.stringify(attempt));
  const url = new URL(settings.authorize_url);
  Object.entries({
    response_type: 'code',
    client_id: settings.client_id,
    scope: settings.scope,
    redirect_uri: REDIRECT_URI,
    state: attempt.state,
    code_challenge: base64Url(await crypto.subtle.digest('SHA-256', new TextEncoder().encode(attempt.verifier))),
    code_challenge_method: 'S256',
  }).forEach(([name, value]) => url.searchParams.set(name, value));
  location.replace(url);
  await new Promise(() => {});
}

async function redeem(reply) {
  const attempt = stored(ATTEMPT);
  sessionStorage.removeItem(ATTEMPT);
  history.replaceState(null, '', `/${attempt?.view ?? ''}`);
  if (attempt?.state !== reply.get('state')) throw new Error('This sign-in was not started in this tab.');
  if (reply.has('error')) throw refusal(Object.fromEntries(reply));
  const response = await fetch(settings.token_url, {
    method: 'POST',
    body: new URLSearchParams({
      grant_type: 'authorization_code',
      client_id: settings.client_id,
      scope: settings.scope,
      redirect_uri: REDIRECT_URI,
      code: reply.get('code'),
      code_verifier: attempt.verifier,
    }),
  });
  const answer = await response.json();
  if (!response.ok) throw refusal(answer);
  sessionStorage.setItem(TOKEN, JSON.stringify({value: answer.access_token, since: Date.now()}));
}

const refusal = answer => new Error(`The sign-in was refused: ${answer.error_description ?? answer.error}`);
