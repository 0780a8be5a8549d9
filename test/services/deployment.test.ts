// Needs no Docker: it does with folders and processes what the Dockerfile and the Compose file ask of containers.
import { execFileSync, execSync } from 'node:child_process';
import { chmodSync, cpSync, mkdirSync, readFileSync, rmSync } from 'node:fs';
import path from 'node:path';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { parse } from 'yaml';
import { bucket } from '../api/suites/inputs.ts';
import { clientOf } from '../support/client.ts';
import { listening, scratchFolder, startProcess } from '../support/service.ts';
import { freePort, postgresProgram, startPostgres, startRedis, unprivileged, unprivilegedFolder } from './servers.ts';

const { services } = parse(readFileSync('docker-compose.yml', 'utf8'), { merge: true });
const [buildStage, finalStage] = readFileSync('Dockerfile', 'utf8')
  .split(/^FROM .*$/m)
  .slice(1);
const instructions = (stage, name) => [...stage.matchAll(new RegExp(`^${name} (.*)$`, 'gm'))].map((match) => match[1]);

const scratch = scratchFolder();
const [context, build, image] = ['context', 'build', 'image'].map((name) => path.join(scratch, name));
const cleanUps = [async () => rmSync(scratch, { recursive: true })];

function copy(words, from, to) {
  const sources = words.split(' ');
  const target = sources.pop();
  for (const source of sources) {
    cpSync(path.join(from, source), path.join(to, target, target.endsWith('/') ? path.basename(source) : ''), {
      recursive: true,
    });
  }
}

beforeAll(() => {
  chmodSync(scratch, 0o755);
  const ignored = readFileSync('.dockerignore', 'utf8').trim().split('\n');
  const isIgnored = (file) =>
    ignored.includes(path.relative('.', file)) || ignored.includes(`**/${path.basename(file)}`);
  cpSync('.', context, { recursive: true, filter: (file) => !isIgnored(file) });
  mkdirSync(build);
  const env = Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^(NODE_ENV|npm_config_(local_)?prefix)$/.test(name)),
  );
  for (const [, name, words] of buildStage.matchAll(/^(COPY|RUN) (.*)$/gm)) {
    if (name === 'COPY') copy(words, context, build);
    else execSync(words, { cwd: build, env, stdio: 'pipe' });
  }
  for (const words of instructions(finalStage, 'COPY --from=build')) copy(words.replace('/app/', ''), build, image);
}, 600_000);

afterAll(async () => {
  for (const cleanUp of cleanUps) await cleanUp();
});

/** The image's variables, on loopback and with a scratch folder for the volume. */
async function imageEnvironment() {
  const volume = unprivilegedFolder();
  cleanUps.unshift(() => rmSync(volume, { recursive: true }));
  const declared = instructions(finalStage, 'ENV').flatMap((line) => line.split(' ').map((pair) => pair.split('=')));
  return {
    ...Object.fromEntries(declared),
    HOST: '127.0.0.1',
    PORT: String(await freePort()),
    CROSSCHECK_DATA_DIR: volume,
  };
}

function runImage(command, env) {
  const started = startProcess([...JSON.parse(instructions(finalStage, 'ENTRYPOINT')[0]), ...command], env, {
    cwd: image,
    ...unprivileged,
  });
  cleanUps.unshift(() => started.stop());
  return started;
}

async function expectToRender(started, env) {
  const { url } = await listening(started);
  const api = clientOf(url, readFileSync(path.join(env.CROSSCHECK_DATA_DIR, 'admin-token'), 'utf8').trim());
  expect((await api.render(bucket())).status).toBe('succeeded');
}

it('the image serves by itself, not as root', async () => {
  expect(instructions(finalStage, 'USER')).toEqual(['1000:1000']);
  const env = await imageEnvironment();
  const server = runImage(JSON.parse(instructions(finalStage, 'CMD')[0]), env);
  await expectToRender(server, env);
  expect(await server.stop()).toBe(0);
});

it('Compose itself takes the file, and passes on settings but no stray database', () => {
  const env = { HOME: scratch, CROSSCHECK_OIDC_ADMINS: 'group:a', DATABASE_URL: 'postgresql://of-another-program' };
  const config = execFileSync(process.env.DOCKER_COMPOSE ?? 'docker-compose', ['config'], {
    env: { PATH: process.env.PATH, ...env },
    encoding: 'utf8',
  });
  expect(parse(config).services.worker.environment).toMatchObject({
    CROSSCHECK_OIDC_ADMINS: 'group:a',
    DATABASE_URL: expect.stringContaining('@postgres:5432'),
  });
});

it("the Compose file's services render together, and pass their health checks", async () => {
  const [postgres, redis] = await Promise.all([startPostgres(), startRedis(services.redis.command)]);
  cleanUps.unshift(postgres.remove, redis.remove);
  const imageEnv = await imageEnvironment();
  const interpolated = (text) => text.replaceAll(/(?<!\$)\$\{\w+:-(.*?)\}/g, '$1').replaceAll('$$', '$');
  const onLoopback = (text) =>
    text.replace('postgres:5432', `127.0.0.1:${postgres.port}`).replace('redis:6379', `127.0.0.1:${redis.port}`);
  const envOf = ({ environment }) => ({
    ...Object.fromEntries(Object.entries(environment).map(([name, value]) => [name, onLoopback(interpolated(value))])),
    ...imageEnv,
  });

  runImage(services.worker.command, envOf(services.worker));
  await expectToRender(runImage(services.api.command, envOf(services.api)), imageEnv);

  const checkHealth = ({ healthcheck }, { find = (name) => name, before = [] } = {}) => {
    const [, program, ...args] = healthcheck.test.map(interpolated);
    return execFileSync(find(program), [...before, ...args], {
      env: { PATH: process.env.PATH, ...imageEnv },
      encoding: 'utf8',
    });
  };
  expect(checkHealth(services.api)).toBe('');
  expect(checkHealth(services.redis, { before: ['-p', redis.port] })).toBe('PONG\n');
  expect(checkHealth(services.postgres, { find: postgresProgram, before: ['-p', postgres.port] })).toContain(
    'accepting',
  );
});
