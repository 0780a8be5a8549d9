import type * as Undici from 'undici';
import { messageOf } from '../support/errors.ts';

export type Response = Undici.Response;
export type Headers = Undici.Headers;

let proxied: Undici.Dispatcher | undefined;

export function isLoopback({ hostname }: URL): boolean {
  return /^(localhost|127(\.\d+){3}|\[::1\])$/.test(hostname);
}

/** `fetch`, through the proxy that HTTPS_PROXY, HTTP_PROXY and NO_PROXY name. No proxy can reach our loopback. */
export async function httpFetch(url: URL, request: Undici.RequestInit): Promise<Response> {
  // Most commands make no request, and should not wait for the library to load.
  const { EnvHttpProxyAgent, fetch } = await import('undici');
  if (isLoopback(url)) return fetch(url, request);
  // Many proxies tunnel only to port 443, so plain HTTP is handed to them as it is.
  proxied ??= new EnvHttpProxyAgent({
    httpProxy: proxyIn('http_proxy'),
    httpsProxy: proxyIn('https_proxy'),
    proxyTunnel: false,
  });
  return fetch(url, { ...request, dispatcher: proxied });
}

/** Git and curl take a bare `host:port`, so people set that. */
function proxyIn(variable: string): string {
  const given = process.env[variable]?.trim() || process.env[variable.toUpperCase()]?.trim() || '';
  const address = given === '' || given.includes('://') ? given : `http://${given}`;
  // The address may hold a password, so the message does not repeat it.
  if (address !== '' && !URL.canParse(address)) throw new Error(`${variable.toUpperCase()} is not an address`);
  return address;
}

/** Why a request got no answer. `fetch` wraps that in errors which say only that it failed, or was cancelled. */
export function reasonOf(failure: unknown): string {
  if (failure instanceof Error && failure.cause) return reasonOf(failure.cause);
  // A host with several addresses gives one error for all of them, which has a code and no message.
  return messageOf(failure) || String((failure as NodeJS.ErrnoException).code);
}
