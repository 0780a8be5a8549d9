import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import type { AddressInfo } from 'node:net';

/**
 * Says where the service is, with a sign-in link and a command to paste. So that no log holds the token, commands read
 * it. Only a generated token is ever shown, and only to a person at a terminal.
 */
export function welcome(
  listening: AddressInfo,
  tokenFile: string | undefined,
  isTerminal: boolean = process.stdout.isTTY,
): string {
  const url = urlOf(listening);
  const example = (file: string): string => quoted(createRequire(import.meta.url).resolve(`#examples/bucket/${file}`));
  const token = tokenFile === undefined ? '$CROSSCHECK_ADMIN_TOKEN' : `$(cat ${quoted(tokenFile)})`;
  const signIn =
    isTerminal && tokenFile !== undefined
      ? `open this link:\n\n  ${url}/#token=${encodeURIComponent(readFileSync(tokenFile, 'utf8').trim())}`
      : `open the link that this prints:\n\n  echo "${url}/#token=${token}"`;
  return `
Crosscheck is listening on ${url}, and its API is described at ${url}/docs
The admin token is in ${tokenFile ?? 'CROSSCHECK_ADMIN_TOKEN'}

To sign in and set up a first check, ${signIn}

To render an example, paste this into another terminal:

  { cat ${example('xr.yaml')}; echo ---; cat ${example('composition.yaml')}; } |
    curl -sS ${quoted(`${url}/v1/renders`)} --data-binary @- \\
      -H "Authorization: Bearer ${token}" \\
      -H 'Content-Type: application/yaml' -H 'Prefer: wait=30'

`;
}

/** Where this machine reaches a server. */
export function urlOf({ address, family, port }: AddressInfo): string {
  const reachable = address.replace(/^0\.0\.0\.0$/, '127.0.0.1').replace(/^::$/, '::1');
  return `http://${family === 'IPv6' ? `[${reachable}]` : reachable}:${port}`;
}

function quoted(word: string): string {
  return /^[\w./:-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}
