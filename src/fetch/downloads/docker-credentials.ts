import { execFile } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { type Json, objectAt, stringAt } from '../../manifests/json.ts';

export interface Credentials {
  /** `IDENTITY_TOKEN` when the secret is one. */
  readonly user: string;
  readonly secret: string;
}

export const IDENTITY_TOKEN = '<token>';
export const DOCKER_HUB = 'registry-1.docker.io';
const DOCKER_HUB_KEY = 'https://index.docker.io/v1/';
const HELPER_MS = 20_000;

/** What `docker login` has stored for a host, in its config.json or with a credential helper. */
export async function dockerCredentials(
  configFile: string | undefined,
  host: string,
): Promise<Credentials | undefined> {
  if (configFile === undefined || !existsSync(configFile)) return undefined;
  const config = parsed(readFileSync(configFile, 'utf8'), configFile);
  const server = host === DOCKER_HUB ? DOCKER_HUB_KEY : host;
  const helper = stringAt(config, 'credHelpers', server) || stringAt(config, 'credsStore');
  const entry = Object.entries(objectAt(config, 'auths') ?? {}).find(([key]) => hostIn(key) === hostIn(server));
  return (helper === '' ? undefined : await askHelper(helper, server)) ?? credentialsIn(entry?.[1]);
}

const hostIn = (server: string): string => server.replaceAll(/^https?:\/\/|\/.*/g, '');

function credentialsIn(entry: Json | undefined): Credentials | undefined {
  const token = stringAt(entry, 'identitytoken');
  if (token !== '') return { user: IDENTITY_TOKEN, secret: token };
  const pair = Buffer.from(stringAt(entry, 'auth'), 'base64').toString();
  const [, user = stringAt(entry, 'username'), secret = stringAt(entry, 'password')] =
    /^([^:]*):(.*)$/s.exec(pair) ?? [];
  return secret === '' ? undefined : { user, secret };
}

/** A helper that knows no such server fails, and public packages need none. */
async function askHelper(helper: string, server: string): Promise<Credentials | undefined> {
  const output = await new Promise<string | undefined>((resolve) => {
    const child = execFile(`docker-credential-${helper}`, ['get'], { timeout: HELPER_MS }, (error, stdout) =>
      resolve(error ? undefined : stdout),
    );
    child.stdin?.on('error', () => {}).end(server);
  });
  const answer = output && parsed(output, `the answer of docker-credential-${helper}`);
  return stringAt(answer, 'Secret') === ''
    ? undefined
    : { user: stringAt(answer, 'Username'), secret: stringAt(answer, 'Secret') };
}

function parsed(text: string, what: string): Json {
  try {
    return JSON.parse(text) as Json;
  } catch {
    // The parser's own message would quote the text.
    throw new Error(`${what} is not valid JSON`);
  }
}
