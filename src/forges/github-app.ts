import { createPrivateKey, type KeyObject, sign } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import { stringAt } from '../manifests/json.ts';
import { Api, type ApiSettings } from './api.ts';
import type { Credentials } from './credentials.ts';
import { invalidRepository } from './errors.ts';
import type { GitHubApp } from './forge.ts';
import { idAt, timeAt } from './payload.ts';
import { digestOf } from './signatures.ts';

const MINUTE_MS = 60_000;
/** A token is given up this long before it expires, so that it outlasts the fetch that it is handed to. */
const MARGIN_MS = 15 * MINUTE_MS;
const PEM = /-----BEGIN ((?:RSA )?PRIVATE KEY)-----([^-]+)-----END \1-----/;

interface Grant {
  readonly token: string;
  readonly expiresAt: number;
}

/** In memory only, under a digest of the App, its key and the repository. Callers that ask at once share a request. */
const tokens = new LRUCache<string, string, () => Promise<Grant>>({
  max: 1000,
  ttl: 60 * MINUTE_MS - MARGIN_MS,
  ignoreFetchAbort: true,
  async fetchMethod(_key, _stale, { options, context: ask }) {
    const { token, expiresAt } = await ask();
    options.ttl = Math.max(Math.min(expiresAt - Date.now(), 60 * MINUTE_MS) - MARGIN_MS, 1);
    return token;
  },
});

/** The tokens of an App's installation on a repository. Throws `InputError` for an id or a key that cannot work. */
export function installationTokens(
  app: GitHubApp,
  slug: string,
  settings: Omit<ApiSettings, 'credentials'>,
): Credentials {
  const id = app.id.trim();
  if (!/^[\w.]+$/.test(id)) throw invalidRepository("app.id must be the App's id or its client id.");
  const key = keyIn(app.privateKey);
  const asApp = new Api({ ...settings, credentials: { token: () => Promise.resolve(proofOfApp(id, key)) } });
  const name = digestOf(JSON.stringify([settings.root.href, slug, id, app.privateKey]));
  return {
    token: () => tokens.forceFetch(name, { context: () => askForToken(asApp, slug) }),
    forget: () => void tokens.delete(name),
  };
}

async function askForToken(asApp: Api, slug: string): Promise<Grant> {
  const installation = idAt(await asApp.find(`repos/${slug}/installation`));
  if (installation === undefined)
    throw asApp.fault(`knows no installation of this App on ${slug}. Check the App's id, and install it there.`);
  const grant = await asApp.call('POST', `app/installations/${installation}/access_tokens`);
  const token = stringAt(grant, 'token');
  if (!/^[!-~]+$/.test(token)) throw asApp.fault('gave the App no token.');
  return { token, expiresAt: timeAt(grant, 'expires_at') ?? 0 };
}

/** A JSON Web Token. GitHub takes none that is from its future or lasts over ten minutes, and clocks differ. */
function proofOfApp(id: string, key: KeyObject): string {
  const now = Math.floor(Date.now() / 1000);
  const claims = [
    { alg: 'RS256', typ: 'JWT' },
    { iss: id, iat: now - 60, exp: now + 5 * 60 },
  ]
    .map((part) => Buffer.from(JSON.stringify(part)).toString('base64url'))
    .join('.');
  return `${claims}.${sign('sha256', Buffer.from(claims), key).toString('base64url')}`;
}

/** On the way through a form or a variable, a key's line ends become spaces or `\n`, or are lost. */
function keyIn(text: string): KeyObject {
  const [, label, body = ''] = PEM.exec(text) ?? [];
  try {
    const der = Buffer.from(body.replaceAll(/\\[rn]|\s/g, ''), 'base64');
    const key = createPrivateKey({ key: der, format: 'der', type: label === 'PRIVATE KEY' ? 'pkcs8' : 'pkcs1' });
    if (key.asymmetricKeyType === 'rsa') return key;
  } catch {
    // OpenSSL's own message would tell the user less than the one below.
  }
  throw invalidRepository('app.privateKey must be the whole text of the .pem file that GitHub generated for the App.');
}
