import { availableParallelism } from 'node:os';
import path from 'node:path';
import type { SignInSettings } from '../api/people/settings.ts';
import { parseWho, WHO_FORMS } from '../api/people/who.ts';
import type { DownloadOptions } from '../fetch/downloads/downloader.ts';
import { parseRedisUrl, type RedisAddress } from '../jobs/redis/address.ts';
import type { defaultLimits } from '../sandbox/limits.ts';
import { dataFolderOf } from '../store/database/data-folder.ts';
import { SetupError } from '../store/errors.ts';
import type { StoreSettings } from '../store/store.ts';
import { Environment } from './environment.ts';

export interface Settings extends StoreSettings {
  readonly host: string;
  readonly port: number;
  readonly redis?: RedisAddress;
  /** What `rotate-key` changes the key to. */
  readonly newEncryptionKey?: string;
  readonly adminToken?: string;
  readonly publicUrl?: string;
  readonly signIn?: SignInSettings;
  readonly functionsFile?: string;
  /** The names of the projects whose checks may start real functions. */
  readonly runsFunctionsFor: readonly string[];
  readonly downloads: DownloadOptions;
  /** Jobs of each kind at once in this process. */
  readonly concurrency: number;
  readonly limits: typeof defaultLimits;
  /** Requests a minute for each token. */
  readonly rateLimit?: number;
  /** Where a worker serves its metrics. */
  readonly metricsPort?: number;
  readonly logLevel: string;
}

const LOG_LEVELS = ['debug', 'info', 'warn', 'error', 'silent'];
const SHORTEST_KEY = 32;

/** The settings of the service's commands. */
export function readSettings(variables: NodeJS.ProcessEnv): Settings {
  const env = new Environment(variables);
  const dataFolder = dataFolderOf(env.text('CROSSCHECK_DATA_DIR'));
  const dockerFolder = env.text('DOCKER_CONFIG');
  const hostsIn = (list = ''): string[] =>
    list
      .toLowerCase()
      .split(/[\s,]+/)
      .filter(Boolean);
  const registries = env.checked(
    'CROSSCHECK_REGISTRIES',
    (list) => hostsIn(list).every((host) => /^(\*\.)?[\w.-]+(:\d+)?$/.test(host)),
    'host names with commas between them, such as "ghcr.io,*.example.com,registry.internal:5000"',
  );
  const keyIn = (name: string): string | undefined =>
    env.checked(
      name,
      (key) => key.length >= SHORTEST_KEY,
      `at least ${SHORTEST_KEY} random characters, such as the output of "openssl rand -hex 32"`,
    );
  const redisUrl = env.text('REDIS_URL');

  const settings: Settings = {
    host: env.text('HOST') ?? '127.0.0.1',
    port: env.integer('PORT', 0, 65_535) ?? 8080,
    databaseUrl: env.checked('DATABASE_URL', (url) => /^postgres(ql)?:\/\//.test(url), 'a postgresql:// URL'),
    redis: redisUrl === undefined ? undefined : parseRedisUrl(redisUrl),
    dataFolder,
    adminToken: env.checked(
      'CROSSCHECK_ADMIN_TOKEN',
      (token) => /^[ -~]+$/.test(token),
      'printable ASCII, to fit in a header',
    ),
    encryptionKey: keyIn('CROSSCHECK_ENCRYPTION_KEY'),
    newEncryptionKey: keyIn('CROSSCHECK_NEW_ENCRYPTION_KEY'),
    publicUrl: env
      .checked(
        'CROSSCHECK_PUBLIC_URL',
        (url) => /^https?:\/\/[^?#@]+$/.test(url) && URL.canParse(url),
        'an https:// or http:// address, such as https://crosscheck.example.org',
      )
      ?.replace(/\/+$/, ''),
    functionsFile: env.text('CROSSCHECK_FUNCTIONS'),
    runsFunctionsFor:
      env
        .checked(
          'CROSSCHECK_RUN_FUNCTIONS',
          (list) => !list.includes('*'),
          'the names of projects, with commas between them',
        )
        ?.split(/[\s,]+/) ?? [],
    downloads: {
      allowedHosts: hostsIn(registries),
      cacheFolder: env.text('CROSSCHECK_CACHE_DIR') ?? path.join(dataFolder, 'downloads'),
      // Never the logins of whoever started the service, since every project can use them.
      dockerConfig: dockerFolder && path.join(dockerFolder, 'config.json'),
    },
    // At least two, so that one runaway render does not hold up all others.
    concurrency: env.integer('CROSSCHECK_CONCURRENCY', 1, 256) ?? Math.min(Math.max(availableParallelism(), 2), 8),
    limits: env.sandboxLimits(),
    queueLimit: env.integer('CROSSCHECK_QUEUE_LIMIT', 1, 10 ** 9),
    rateLimit: env.integer('CROSSCHECK_RATE_LIMIT', 1, 10 ** 9),
    metricsPort: env.integer('CROSSCHECK_METRICS_PORT', 0, 65_535),
    logLevel:
      env.checked('CROSSCHECK_LOG_LEVEL', (level) => LOG_LEVELS.includes(level), `one of ${LOG_LEVELS.join(', ')}`) ??
      'info',
  };
  if (redisUrl !== undefined && settings.databaseUrl === undefined) {
    throw new SetupError(
      'REDIS_URL needs DATABASE_URL: workers cannot share the embedded database. Set both or neither.',
    );
  }
  return { ...settings, signIn: readSignIn(env, settings.publicUrl) };
}

function readSignIn(env: Environment, publicUrl: string | undefined): SignInSettings | undefined {
  const issuer = env.checked(
    'CROSSCHECK_OIDC_ISSUER',
    (url) =>
      /^(https:\/\/[^?#@]+|http:\/\/(localhost|127\.0\.0\.1|\[::1\])(:\d+)?(\/[^?#@]*)?)$/.test(url) &&
      URL.canParse(url),
    'an https:// address, or an http:// one on localhost',
  );
  const clientId = env.text('CROSSCHECK_OIDC_CLIENT_ID');
  if (issuer === undefined && clientId === undefined) return undefined;
  if (issuer === undefined || clientId === undefined || publicUrl === undefined) {
    throw new SetupError(
      'Sign-in needs all of CROSSCHECK_OIDC_ISSUER, CROSSCHECK_OIDC_CLIENT_ID and CROSSCHECK_PUBLIC_URL.',
    );
  }
  const entriesOf = (list = ''): string[] => list.split(/[,\n]/).filter((entry) => entry.trim() !== '');
  const admins = env.checked(
    'CROSSCHECK_OIDC_ADMINS',
    (list) => entriesOf(list).every(parseWho),
    `a list with commas, each entry ${WHO_FORMS}`,
  );
  return {
    issuer: new URL(issuer).href,
    clientId,
    clientSecret: env.text('CROSSCHECK_OIDC_CLIENT_SECRET'),
    scopes: env.text('CROSSCHECK_OIDC_SCOPES')?.split(/[\s,]+/),
    groupsClaim: env.text('CROSSCHECK_OIDC_GROUPS_CLAIM') ?? 'groups',
    admins: entriesOf(admins).flatMap((entry) => parseWho(entry) ?? []),
    sessionHours: env.integer('CROSSCHECK_OIDC_SESSION_HOURS', 1, 720) ?? 12,
    publicUrl,
  };
}
