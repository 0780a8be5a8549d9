// A real OpenID provider on loopback, and as much of a browser as signing in takes.
import { once } from 'node:events';
import { createServer } from 'node:http';
import Provider from 'oidc-provider';
import { serve } from './forge-stand-ins.ts';

/** A service must know its address before it starts, to tell the provider where to send people back. */
export async function publicAddress() {
  const { origin, stop } = await serve(() => ({}));
  await stop();
  return { PORT: new URL(origin).port, CROSSCHECK_PUBLIC_URL: origin };
}

/** Whoever is `next` signs in with no form. With nobody, access is denied. `alter` may change an ID token on its way. */
export async function startProvider(...publicUrls) {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const issuer = `http://127.0.0.1:${server.address().port}`;
  const client = { client_id: 'crosscheck', client_secret: 'the secret: of the & tests' };
  const accounts = new Map();
  const provider = new Provider(issuer, {
    clients: [{ ...client, redirect_uris: publicUrls.map((url) => `${url}/auth/callback`) }],
    claims: { email: ['email', 'email_verified'], profile: ['name'], groups: ['groups'] },
    features: { devInteractions: { enabled: false } },
    ttl: Object.fromEntries(['Interaction', 'Grant', 'Session', 'AccessToken', 'IdToken'].map((kind) => [kind, 600])),
    pkce: { required: () => true },
    findAccount: (_context, accountId) => ({ accountId, claims: () => accounts.get(accountId) }),
  });
  const controls = {
    settings: {
      CROSSCHECK_OIDC_ISSUER: issuer,
      CROSSCHECK_OIDC_CLIENT_ID: client.client_id,
      CROSSCHECK_OIDC_CLIENT_SECRET: client.client_secret,
    },
    stop: () => once(server.close().closeAllConnections() ?? server, 'close'),
  };
  provider.use(async (context, next) => {
    await next();
    if (context.body?.id_token && controls.alter) context.body.id_token = controls.alter(context.body.id_token);
  });
  async function decide(request, response) {
    const { params } = await provider.interactionDetails(request, response);
    if (!controls.next) return provider.interactionFinished(request, response, { error: 'access_denied' });
    const accountId = controls.next.sub;
    accounts.set(accountId, controls.next);
    const grant = new provider.Grant({ accountId, clientId: client.client_id });
    grant.addOIDCScope(params.scope);
    const result = { login: { accountId }, consent: { grantId: await grant.save() } };
    return provider.interactionFinished(request, response, result);
  }
  const answer = provider.callback();
  server.on('request', (request, response) => {
    void (request.url.startsWith('/interaction/') ? decide : answer)(request, response);
  });
  return controls;
}

/** Keeps cookies by origin, and follows redirects by hand. */
export function newVisitor() {
  const jars = new Map();
  const jarOf = (url) => {
    const { origin } = new URL(url);
    return jars.get(origin) ?? jars.set(origin, new Map()).get(origin);
  };
  const cookieFor = (url) => [...jarOf(url)].map((pair) => pair.join('=')).join('; ');
  async function visit(url) {
    const response = await fetch(url, { redirect: 'manual', headers: { cookie: cookieFor(url) } });
    await response.arrayBuffer();
    for (const line of response.headers.getSetCookie()) {
      const [, name, value] = /^([^=]+)=([^;]*)/.exec(line);
      if (value) jarOf(url).set(name, value);
      else jarOf(url).delete(name);
    }
    const location = response.headers.get('location');
    return { headers: response.headers, next: location && new URL(location, url).href };
  }
  return {
    visit,
    /** Goes through the provider, and gives the callback's address without visiting it. */
    async toCallback(start) {
      let url = start;
      while (!url.includes('/auth/callback?')) url = (await visit(url)).next;
      return url;
    },
    /** What a page of the service sends. */
    headersFor: (url) => ({ cookie: cookieFor(url), origin: url }),
  };
}
