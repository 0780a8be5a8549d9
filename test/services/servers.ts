import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { chownSync, existsSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import { generate } from 'selfsigned';
import { scratchFolder, startProcess } from '../support/service.ts';

/** Postgres refuses to run as root. */
export const unprivileged = process.getuid() === 0 ? { uid: 65_534, gid: 65_534 } : {};

export function unprivilegedFolder() {
  const folder = scratchFolder();
  if (unprivileged.uid) chownSync(folder, unprivileged.uid, unprivileged.gid);
  return folder;
}

export async function freePort() {
  const server = net.createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/** Debian keeps the server's programs off the PATH. */
export function postgresProgram(name) {
  const versions = existsSync('/usr/lib/postgresql') ? readdirSync('/usr/lib/postgresql') : [];
  return versions.length === 0 ? name : path.join('/usr/lib/postgresql', String(Math.max(...versions)), 'bin', name);
}

export async function startServer({ folder, command, ready, signal }) {
  let running;
  const server = {
    folder,
    async start() {
      running = startProcess(command, {}, { cwd: folder, ...unprivileged });
      await running.printed(ready);
    },
    stop: () => running.stop(signal),
    output: () => running.output(),
    signal: (name) => process.kill(running.pid, name),
    remove: async () => {
      await server.stop();
      rmSync(folder, { recursive: true });
    },
  };
  await server.start();
  return server;
}

export async function startPostgres(moreSettings = []) {
  const [folder, port] = [unprivilegedFolder(), await freePort()];
  const initdb = ['-D', folder, '--username=crosscheck', '--auth=trust', '--encoding=UTF8', '--no-locale', '--no-sync'];
  execFileSync(postgresProgram('initdb'), initdb, { cwd: folder, ...unprivileged });
  // A zone other than UTC shows up any shifted timestamp.
  const settings = ['listen_addresses=127.0.0.1', 'unix_socket_directories=', 'timezone=Asia/Tokyo', ...moreSettings];
  const command = [
    postgresProgram('postgres'),
    '-D',
    folder,
    '-p',
    port,
    ...settings.flatMap((setting) => ['-c', setting]),
  ];
  const server = await startServer({ folder, command, ready: /ready to accept connections/, signal: 'SIGINT' });
  execFileSync(postgresProgram('createdb'), ['-h', '127.0.0.1', '-p', port, '-U', 'crosscheck', 'crosscheck']);
  return { ...server, port, url: `postgresql://crosscheck@127.0.0.1:${port}/crosscheck` };
}

/** In transaction mode, with so few connections to Postgres that every client's transactions move between them. */
export async function startPgBouncer(postgres, moreSettings = []) {
  const [folder, port] = [unprivilegedFolder(), await freePort()];
  const lines = [
    '[databases]',
    `* = host=127.0.0.1 port=${postgres.port}`,
    '[pgbouncer]',
    'listen_addr = 127.0.0.1',
    `listen_port = ${port}`,
    'unix_socket_dir =',
    'auth_type = scram-sha-256',
    'auth_file = users.txt',
    'pool_mode = transaction',
    'default_pool_size = 3',
    'server_round_robin = 1',
    // Whatever a transaction leaves in its session is wiped.
    'server_reset_query_always = 1',
    ...moreSettings,
  ];
  writeFileSync(path.join(folder, 'pgbouncer.ini'), lines.join('\n'));
  writeFileSync(path.join(folder, 'users.txt'), '"crosscheck" "pooled"\n');
  const command = [existsSync('/usr/sbin/pgbouncer') ? '/usr/sbin/pgbouncer' : 'pgbouncer', 'pgbouncer.ini'];
  const server = await startServer({ folder, command, ready: /process up/, signal: 'SIGKILL' });
  return { ...server, url: `postgresql://crosscheck:pooled@localhost:${port}/crosscheck` };
}

/** A private CA, and its certificate for `localhost`, as files that a server can read. */
export async function writeCertificates() {
  const folder = unprivilegedFolder();
  const common = { keyType: 'ec', algorithm: 'sha256' };
  const ca = await generate([{ name: 'commonName', value: 'A private CA' }], {
    ...common,
    extensions: [{ name: 'basicConstraints', cA: true }],
  });
  const server = await generate([{ name: 'commonName', value: 'localhost' }], {
    ...common,
    ca: { key: ca.private, cert: ca.cert },
    extensions: [{ name: 'subjectAltName', altNames: [{ type: 2, value: 'localhost' }] }],
  });
  const files = Object.entries({ ca: ca.cert, cert: server.cert, key: server.private }).map(([name, text]) => {
    const file = path.join(folder, `${name}.pem`);
    writeFileSync(file, text, { mode: 0o600 });
    if (unprivileged.uid) chownSync(file, unprivileged.uid, unprivileged.gid);
    return [name, file];
  });
  return { ...Object.fromEntries(files), remove: () => rmSync(folder, { recursive: true }) };
}

/** Debian's docker-registry. `htpasswd` makes it ask for a password. */
export async function startRegistry(htpasswd?) {
  const [folder, port] = [unprivilegedFolder(), await freePort()];
  const host = `127.0.0.1:${port}`;
  const auth = htpasswd && { auth: { htpasswd: { realm: 'tests', path: 'htpasswd' } } };
  const config = { version: 0.1, storage: { filesystem: { rootdirectory: folder } }, http: { addr: host }, ...auth };
  writeFileSync(path.join(folder, 'config.yml'), JSON.stringify(config));
  if (htpasswd) writeFileSync(path.join(folder, 'htpasswd'), htpasswd);
  const command = ['docker-registry', 'serve', 'config.yml'];
  return { ...(await startServer({ folder, command, ready: /listening on/, signal: 'SIGKILL' })), host };
}

export async function startRedis(program = ['redis-server', '--save', '']) {
  const [folder, port] = [unprivilegedFolder(), await freePort()];
  const command = [...program, '--bind', '127.0.0.1', '--port', port];
  const server = await startServer({ folder, command, ready: /Ready to accept connections/, signal: 'SIGKILL' });
  return { ...server, port, url: `redis://127.0.0.1:${port}` };
}
