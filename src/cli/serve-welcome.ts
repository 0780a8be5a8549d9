import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import type { AddressInfo } from 'node:net';

/**
 * Says where the service is, and shows the way to a first check and a first render. So that no log holds the token, commands read
 * it. Only a generated token is ever shown, and only to a person at a terminal.
 */
export function welcome(
  listening: AddressInfo,
  tokenFile: string | undefined,
  isTerminal: boolean = process.stdout.isTTY,
): string {
  const url = urlOf(listening);
  // Before `npm link`, the command is not on the PATH.
  const program = `node ${quoted(process.argv[1] ?? '')}`;
  const token = tokenFile === undefined ? '$CROSSCHECK_ADMIN_TOKEN' : `$(cat ${quoted(tokenFile)})`;
  const command = (words: string): string =>
    `CROSSCHECK_TOKEN="${token}" \\\n    ${program} ${words} --server ${quoted(url)}`;
  const example = (file: string): string => quoted(createRequire(import.meta.url).resolve(`#examples/bucket/${file}`));
  const signIn =
    isTerminal && tokenFile !== undefined
      ? `open this link:\n\n  ${url}/#token=${encodeURIComponent(readFileSync(tokenFile, 'utf8').trim())}`
      : `open the link that this prints:\n\n  echo "${url}/#token=${token}"`;
  return `
Crosscheck is listening on ${url}, and its API is described at ${url}/docs
The admin token is in ${tokenFile ?? 'CROSSCHECK_ADMIN_TOKEN'}

To sign in and set up a first check, ${signIn}

Or paste this in your own repository, on a branch that changes a Composition of main:

  ${command('project create first')}
  ${command('check --base main --project first')}

With no repository at hand, render an example from another terminal:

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
