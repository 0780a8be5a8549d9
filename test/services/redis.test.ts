import { Redis } from 'ioredis';
import { pino } from 'pino';
import { afterAll, afterEach, beforeAll, expect, it, onTestFinished } from 'vitest';
import { parseRedisUrl } from '../../src/jobs/redis/address.ts';
import { RedisQueue } from '../../src/jobs/redis/redis-queue.ts';
import { bucket } from '../api/suites/inputs.ts';
import { expectFairness, patientSettings } from '../support/fairness.ts';
import { eventually, killCommands, startServer, startWorker } from '../support/service.ts';
import { password, sentinelPassword, startCluster, startSentinel } from './redis-servers.ts';
import { freePort, startPostgres, startRedis, writeCertificates } from './servers.ts';

let postgres;
let certificates;
const login = `:${encodeURIComponent(password)}`;
const removeAfterwards = (node) => onTestFinished(node.remove);

beforeAll(async () => {
  [postgres, certificates] = await Promise.all([startPostgres(), writeCertificates()]);
});
afterEach(killCommands);
afterAll(() => Promise.all([postgres.remove(), certificates.remove()]));

const settingsFor = (url) => ({
  DATABASE_URL: postgres.url,
  REDIS_URL: url,
  CROSSCHECK_ENCRYPTION_KEY: 'k'.repeat(32),
  NODE_EXTRA_CA_CERTS: certificates.ca,
});

const expectHealth = ({ api }, isUp) =>
  eventually(async () => {
    expect((await api.get('/readyz')).status).toBe(isUp ? 200 : 503);
    expect((await api.get('/metrics')).text).toContain(`crosscheck_queue_up ${Number(isUp)}`);
  });

/** Workers also look in the database, so only Redis can tell that the offer of a render went through it. */
async function expectToCarry(server, node) {
  await eventually(async () => {
    const { id, status } = await server.api.render(bucket());
    expect(status).toBe('succeeded');
    const [events] = await node.call('keys', 'bull:*:events');
    expect(String(await node.call('xrange', events, '-', '+'))).toContain(`completed,jobId,${id}`);
  });
  await expectHealth(server, true);
}

it('works on a cluster, given one node of it, through the death of that node', async () => {
  const cluster = await startCluster(certificates, removeAfterwards);
  const { masters } = cluster;
  const hosts = masters.map(({ port }) => `localhost:${port}`);
  const worker = await startWorker(settingsFor(`rediss://${login}@${hosts.join()}`));
  const index = await eventually(async () => {
    const sizes = await Promise.all(masters.map((node) => node.call('dbsize')));
    expect(sizes.filter(Boolean)).toHaveLength(1);
    return sizes.findIndex(Boolean);
  });
  const [server, replica] = await Promise.all([
    startServer(settingsFor(`rediss://${login}@${hosts[index]}`), ['--no-worker']),
    cluster.addReplica(masters[index]),
  ]);
  await expectToCarry(server, masters[index]);

  await masters[index].stop();
  await expectToCarry(server, replica);
  expect(await Promise.all([server.stop(), worker.stop()])).toEqual([0, 0]);
  expect(server.output() + worker.output()).not.toMatch(/p(@|%40)ss|Unhandled/);
});

it('works through Sentinel, when the master hangs and another takes over', async () => {
  const { master, replica, sentinel } = await startSentinel(certificates, removeAfterwards);
  const hosts = `localhost:${await freePort()},localhost:${sentinel.port}`;
  const env = settingsFor(`rediss+sentinel://${login}@${hosts}/main?sentinelPassword=${sentinelPassword}`);
  const [server, worker] = await Promise.all([startServer(env, ['--no-worker']), startWorker(env)]);
  await expectToCarry(server, master);
  master.signal('SIGSTOP');
  await expectToCarry(server, replica);
  expect(server.output() + worker.output()).not.toMatch(/p(@|%40)ss|Unhandled/);
});

it('shows a Redis that answers PING and cannot work, and runs jobs all the same', async () => {
  const redis = await startRedis();
  const client = new Redis(redis.url);
  removeAfterwards(redis);
  onTestFinished(() => client.disconnect());
  const server = await startServer(settingsFor(redis.url));
  const faults = Object.entries({
    OOM: ['config set maxmemory 1', 'config set maxmemory 0'],
    NOPERM: ['acl setuser default -publish', 'acl setuser default +publish'],
    READONLY: [`replicaof 127.0.0.1 ${await freePort()}`, 'replicaof no one'],
  });
  for (const [reason, [cause, cure]] of faults) {
    await expectHealth(server, true);
    await client.call(...cause.split(' '));
    await expectHealth(server, false);
    expect((await server.api.render(bucket())).status).toBe('succeeded');
    await server.printed(new RegExp(`"level":50.*"reason":"[^"]*${reason}.*does not work`));
    await client.call(...cure.split(' '));
  }
  await expectHealth(server, true);
  expect(server.output().match(/"reason".*does not work/g)).toHaveLength(faults.length);
});

it.each([
  ['an API', 3],
  ['a worker', 0],
])('%s offers a line to one worker, and to all if that one cannot take it whole', async (_, sender) => {
  const redis = await startRedis();
  const queues = [0, 1, 2, 3].map(() => new RedisQueue(parseRedisUrl(redis.url), 'test', pino({ enabled: false })));
  onTestFinished(() => Promise.all(queues.map((queue) => queue.close())).then(redis.remove));
  const [heard, ended] = [{ few: [], many: [] }, []];
  for (const [index, queue] of queues.entries()) {
    if (index < 3) queue.consume(async ({ projectId }) => heard[projectId].push(index) && projectId === 'few');
    queue.onEnd((id) => ended.push(id));
    expect(await queue.isWorking()).toBe(true);
  }
  queues[sender].offer(
    ['few', 'few', 'many'].map((projectId, index) => ({ id: `job-${index}`, kind: 'slice', projectId })),
  );
  queues[sender].announceEnd('done');
  await eventually(() => expect([heard.few.length, new Set(heard.many).size, ended.length]).toEqual([1, 3, 4]));
});

it("several workers all serve one project, and another's jobs beside its runaways", async () => {
  const redis = await startRedis();
  removeAfterwards(redis);
  const env = { ...settingsFor(redis.url), ...patientSettings, CROSSCHECK_CONCURRENCY: '1' };
  const [server] = await Promise.all([startServer(env), startWorker(env)]);
  await expectFairness(server, 2);
});
