import type { ConnectionOptions } from 'node:tls';
import type { RedisOptions } from 'ioredis';
import { InputError } from '../../support/errors.ts';

export interface RedisNode {
  readonly host: string;
  readonly port: number;
}

export interface RedisAddress {
  readonly topology: 'single' | 'cluster' | 'sentinel';
  /** The server, some nodes of the cluster, or the sentinels. */
  readonly nodes: readonly RedisNode[];
  readonly options: Pick<RedisOptions, 'username' | 'password' | 'db' | 'name' | 'family'> & {
    tls?: ConnectionOptions;
  };
}

const PARTS = /^redis(?<tls>s?)(?<sentinel>\+sentinel)?:\/\/(?<login>[^/?#]*@)?(?<hosts>[^/?#]*)(?<rest>.*)$/;
const EXPECTED =
  'REDIS_URL must be redis://HOST, redis://NODE,NODE for a cluster, or redis+sentinel://SENTINEL,SENTINEL/MASTER, ' +
  'with rediss for TLS. Percent-encode any special character of a password.';

/** The URL's query holds further options of ioredis. */
export function parseRedisUrl(text: string): RedisAddress {
  try {
    return addressOf(text);
  } catch {
    // The parsers' own errors quote the password.
    throw new InputError('invalid-setting', EXPECTED);
  }
}

function addressOf(text: string): RedisAddress {
  const { tls, sentinel, login = '', hosts, rest } = PARTS.exec(text)?.groups ?? {};
  if (hosts === undefined) throw new Error('not a Redis URL');
  const nodes = hosts.split(',').map((node) => {
    const { hostname, port } = new URL(`redis://${node.trim()}`);
    return { host: hostname.replace(/^\[|\]$/g, '') || 'localhost', port: Number(port || (sentinel ? 26_379 : 6379)) };
  });
  const { username, password, pathname, searchParams } = new URL(`redis://${login}host${rest}`);
  const path = pathname.split('/').filter(Boolean).map(decodeURIComponent);
  const name = sentinel && path.shift();
  const { family, db, ...query } = Object.fromEntries(searchParams);
  const database = Number(path[0] ?? db ?? 0);
  if ((sentinel && !name) || !Number.isInteger(database)) throw new Error('not a path of a Redis URL');
  return {
    topology: sentinel ? 'sentinel' : nodes.length > 1 ? 'cluster' : 'single',
    nodes,
    options: {
      ...query,
      ...(login && { username: decodeURIComponent(username), password: decodeURIComponent(password) }),
      ...(name && { name }),
      ...(tls && { tls: {} }),
      ...(family && { family: Number(family) }),
      db: database,
    },
  };
}
