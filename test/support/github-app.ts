// How GitHub gives tokens to an App, written from its documentation.
import { generateKeyPairSync, randomUUID, verify } from 'node:crypto';

let keys;

/** `minutes` is how long a token lasts. */
export function gitHubApp(slug) {
  keys ??= generateKeyPairSync('rsa', { modulusLength: 2048 });
  const settings = { id: '4711', privateKey: keys.privateKey.export({ type: 'pkcs1', format: 'pem' }) };
  const state = { settings, tokens: [], minutes: 60, isInstalled: true, answer };

  function isProof(jwt = '') {
    const [header, claims, signature = ''] = jwt.split('.');
    if (!verify('sha256', Buffer.from(`${header}.${claims}`), keys.publicKey, Buffer.from(signature, 'base64url')))
      return false;
    const [{ alg }, { iss, iat, exp }] = [header, claims].map((part) => JSON.parse(Buffer.from(part, 'base64url')));
    const now = Date.now() / 1000;
    return alg === 'RS256' && iss === settings.id && iat <= now && exp > now && exp <= now + 600;
  }

  function answer(method, path, jwt) {
    const isGrant = method === 'POST' && path === '/app/installations/77/access_tokens';
    if (!isGrant && path !== `/repos/${slug}/installation`) return undefined;
    if (!isProof(jwt)) return { status: 401, body: { message: 'A JSON web token could not be decoded' } };
    if (!state.isInstalled) return { status: 404, body: { message: 'Not Found' } };
    if (!isGrant) return { body: { id: 77 } };
    state.tokens.push(`ghs_${randomUUID()}`);
    return {
      status: 201,
      body: { token: state.tokens.at(-1), expires_at: new Date(Date.now() + state.minutes * 60_000) },
    };
  }
  return state;
}
