import { chmodSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { Redis } from 'ioredis';
import { eventually } from '../support/service.ts';
import { freePort, startServer, unprivilegedFolder } from './servers.ts';

export const password = 'p@ss,word';
export const sentinelPassword = 'another';

/** Speaks only TLS, and asks for a password. */
async function startNode({ ca, cert, key }, settings, { isSentinel = false } = {}) {
  const [folder, port] = [unprivilegedFolder(), await freePort()];
  const own = isSentinel ? sentinelPassword : password;
  const lines = [
    'bind 127.0.0.1',
    'port 0',
    `tls-port ${port}`,
    `tls-cert-file ${cert}`,
    `tls-key-file ${key}`,
    `tls-ca-cert-file ${ca}`,
    'tls-auth-clients no',
    'tls-replication yes',
    `requirepass ${own}`,
    ...(isSentinel ? [] : [`masterauth ${password}`, 'save ""', 'repl-diskless-sync-delay 0']),
    ...settings,
  ];
  writeFileSync(path.join(folder, 'redis.conf'), lines.join('\n'));
  // A sentinel rewrites its file.
  chmodSync(path.join(folder, 'redis.conf'), 0o666);
  const command = ['redis-server', 'redis.conf', ...(isSentinel ? ['--sentinel'] : [])];
  const server = await startServer({ folder, command, ready: /Ready to accept|Sentinel ID/, signal: 'SIGKILL' });
  async function call(...words) {
    const client = new Redis({
      host: 'localhost',
      port,
      password: own,
      tls: { ca: readFileSync(ca) },
      retryStrategy: null,
    });
    return client.call(...words).finally(() => client.disconnect());
  }
  return { ...server, port, call };
}

async function expectReply(node, words, pattern) {
  await eventually(async () => {
    const reply = String(await node.call(...words));
    if (!pattern.test(reply)) throw new Error(`${pattern} is not in:\n${reply}`);
  });
}

const hasSynced = (replica) => expectReply(replica, ['info', 'replication'], /master_link_status:up/);

/** Three masters. `addReplica` gives one of them a node that can take its place. */
export async function startCluster(certificates, onStarted) {
  const start = async () => {
    const busPort = await freePort();
    const node = await startNode(certificates, [
      'cluster-enabled yes',
      `cluster-port ${busPort}`,
      'tls-cluster yes',
      'cluster-node-timeout 1500',
      'cluster-announce-hostname localhost',
      'cluster-preferred-endpoint-type hostname',
    ]);
    onStarted(node);
    return { ...node, busPort };
  };
  const [spare, ...masters] = await Promise.all([start(), start(), start(), start()]);
  const nodes = [...masters, spare];
  const bounds = [0, 5461, 10_922, 16_384];
  for (const [index, node] of masters.entries())
    await node.call('cluster', 'addslotsrange', bounds[index], bounds[index + 1] - 1);
  for (const [index, node] of nodes.entries()) {
    for (const { port, busPort } of nodes.slice(0, index))
      await node.call('cluster', 'meet', '127.0.0.1', port, busPort);
  }
  for (const node of nodes) await expectReply(node, ['cluster', 'info'], /state:ok[^]*known_nodes:4/);
  return {
    masters,
    async addReplica(master) {
      await spare.call('cluster', 'replicate', await master.call('cluster', 'myid'));
      await hasSynced(spare);
      for (const node of masters) await expectReply(node, ['cluster', 'nodes'], /slave/);
      return spare;
    },
  };
}

/** A master named `main`, its replica, and their sentinel. */
export async function startSentinel(certificates, onStarted) {
  const start = async (...args) => {
    const node = await startNode(certificates, ...args);
    onStarted(node);
    return node;
  };
  const master = await start([]);
  const replica = await start([`replicaof localhost ${master.port}`, 'replica-announce-ip localhost']);
  await hasSynced(replica);
  const settings = [
    'resolve-hostnames yes',
    'announce-hostnames yes',
    `monitor main localhost ${master.port} 1`,
    `auth-pass main ${password}`,
    'down-after-milliseconds main 1500',
    'failover-timeout main 5000',
  ];
  const sentinel = await start(
    settings.map((line) => `sentinel ${line}`),
    { isSentinel: true },
  );
  await expectReply(sentinel, ['sentinel', 'replicas', 'main'], /master-link-status,ok/);
  return { master, replica, sentinel };
}
