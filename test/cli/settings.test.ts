import { describe, expect, it } from 'vitest';
import { readSettings } from '../../src/cli/settings.ts';

describe('the settings', () => {
  it('default to loopback and the embedded database, also when set to nothing', () => {
    expect(readSettings({ HOST: '', PORT: ' ', DATABASE_URL: '', CROSSCHECK_ADMIN_TOKEN: '' })).toMatchObject({
      host: '127.0.0.1',
      port: 8080,
      databaseUrl: undefined,
      adminToken: undefined,
    });
  });

  it.each([
    ['redis://cache', 'single', ['cache 6379'], { db: 0 }],
    [
      'rediss://app:p%40,s@[::1]:7/2?family=6',
      'single',
      ['::1 7'],
      { username: 'app', password: 'p@,s', db: 2, family: 6, tls: {} },
    ],
    ['redis://:p@ss@a:1, b', 'cluster', ['a 1', 'b 6379'], { username: '', password: 'p@ss', db: 0 }],
    [
      'redis+sentinel://a,b:2/main/3?sentinelPassword=s',
      'sentinel',
      ['a 26379', 'b 2'],
      { name: 'main', db: 3, sentinelPassword: 's' },
    ],
  ])('read REDIS_URL=%s', (url, topology, nodes, options) => {
    const { redis } = readSettings({ DATABASE_URL: 'postgres://db', REDIS_URL: url });
    expect({ ...redis, nodes: redis.nodes.map(({ host, port }) => `${host} ${port}`) }).toEqual({
      topology,
      nodes,
      options,
    });
  });

  it.each(['http://a', 'redis+sentinel://a', 'redis://:hunter2/x@a', 'redis://:100%@a', 'redis://a/main'])(
    'refuse REDIS_URL=%s',
    (url) => expect(() => readSettings({ DATABASE_URL: 'postgres://db', REDIS_URL: url })).toThrow('REDIS_URL must be'),
  );

  it.each([
    ['PORT', 'tcp://10.0.0.1:8080'],
    ['PORT', '70000'],
    ['DATABASE_URL', 'mysql://app:hunter2@db'],
    ['REDIS_URL', 'redis://no-database'],
    ['CROSSCHECK_ENCRYPTION_KEY', 'hunter2'],
    ['CROSSCHECK_CONCURRENCY', '0.5'],
    ['CROSSCHECK_LOG_LEVEL', 'loud'],
  ])('refuse %s=%s by its name, without quoting it', (name, value) => {
    expect(() => readSettings({ [name]: value })).toThrow(name);
    expect(() => readSettings({ [name]: value })).not.toThrow(value);
  });
});
