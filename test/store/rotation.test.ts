import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { PGlite } from '@electric-sql/pglite';
import { PrismaPGlite } from 'pglite-prisma-adapter';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { Blobs } from '../../src/store/blobs.ts';
import { submitCheck } from '../../src/store/checks/checks.ts';
import { DATABASE_FOLDER } from '../../src/store/database/data-folder.ts';
import { sessionOf } from '../../src/store/database/embedded.ts';
import { submitDelivery } from '../../src/store/deliveries.ts';
import { dump, load } from '../../src/store/dump.ts';
import { cipherFor, keyIn } from '../../src/store/encryption-key.ts';
import { PrismaClient } from '../../src/store/generated/client.ts';
import { findSignedIn, startSession } from '../../src/store/people/sessions.ts';
import { createProject, findRepository } from '../../src/store/projects.ts';
import { submitRender } from '../../src/store/renders.ts';
import { HASH_COLUMNS } from '../../src/store/rotation/reencrypt.ts';
import { rotateKey } from '../../src/store/rotation/rotate-key.ts';
import { saveSnapshot } from '../../src/store/snapshots.ts';
import { createToken, findValidToken } from '../../src/store/tokens.ts';
import { BLOB_COLUMNS } from '../../src/store/unused-blobs.ts';
import { holdUploads, saveUploads } from '../../src/store/uploads.ts';
import { withEmptyDatabase } from '../support/empty-database.ts';
import { scratchFolder } from '../support/service.ts';
import { key as firstKey, folder, readExpected } from './first-format/data-set.ts';

const [dataFolder, databaseHome] = [scratchFolder(), scratchFolder()];
let pglite;
let session;
let prisma;
let key = firstKey;
let cookie;
const person = { issuer: 'https://id.example.org', subject: '1', groups: ['platform'] };

const storeWith = async (key) => {
  const cipher = await cipherFor(prisma, dataFolder, key);
  return { prisma, cipher, blobs: new Blobs(prisma, cipher), backlog: { admit() {} } };
};
async function rotate(newKey = `the key after "${key}"`) {
  await rotateKey(session, { dataFolder, key, newKey, report() {} });
  key = newKey;
  return storeWith(key);
}
async function dumped() {
  let text = '';
  for await (const line of dump(session)) text += `${line}\n`;
  return text;
}
const sender = async () => ({
  projectId: (await prisma.project.findFirst({ where: { sealedRepository: { not: null } } })).id,
  callerId: 'ci',
  purpose: 'files',
});
/** Enough files to be listed in pages. */
const manyFiles = { bundle: new Map(Array.from({ length: 300 }, (_, i) => [`${i}.yaml`, `# ${i}`])), options: {} };

beforeAll(async () => {
  pglite = await PGlite.create(path.join(withEmptyDatabase(databaseHome), DATABASE_FOLDER));
  session = sessionOf(pglite);
  await load(session, readFileSync(path.join(folder, 'database.jsonl'), 'utf8').trimEnd().split('\n'));
  prisma = new PrismaClient({ adapter: new PrismaPGlite(pglite) });
  // Fill here whatever has been added since the first format.
  const store = await storeWith(key);
  await saveUploads(store, await sender(), ['uploaded']);
  await submitRender(store, manyFiles, { projectId: null, idempotencyKey: 'before' });
  const { projectId } = await sender();
  await saveSnapshot(store, { projectId, cluster: 'eu', objects: 1, takenAt: new Date() }, manyFiles.bundle);
  const source = { head: new Map([['a', 'head']]), merged: new Map([['a', 'merged']]), notes: {} };
  await submitCheck(store, { projectId, trigger: 'upload', source });
  await prisma.timelineEntry.updateMany({ data: { digest: store.cipher.hash('timeline') } });
  const digests = { filesDigest: store.cipher.hash('files'), changeDigest: store.cipher.hash('change') };
  await prisma.check.updateMany({ data: digests });
  await submitDelivery(store, { projectId, about: 'a comment', command: { pullRequest: 1 } });
  cookie = await startSession(store, person, 3600);
  const unused = store.blobs.batch(null);
  await unused.addBundle(new Map([['left.yaml', 'over']]));
  await unused.write(prisma);
});

afterAll(async () => {
  await pglite.close();
  for (const scratch of [dataFolder, databaseHome]) rmSync(scratch, { recursive: true });
});

it('these tests fill every column that depends on the key', async () => {
  const { rows } = await pglite.query(`
    SELECT table_name, column_name FROM information_schema.columns
    WHERE table_schema = 'public' AND (data_type = 'bytea' OR column_name ~* '^sealed|blob$')`);
  const hashed = Object.entries(HASH_COLUMNS).flatMap(([table, columns]) => columns.map((column) => [table, column]));
  const empty = [];
  for (const [table, column] of [...rows.map(Object.values), ...hashed]) {
    const filled = await pglite.query(`SELECT FROM "${table}" WHERE "${column}" IS NOT NULL`);
    if (filled.rows.length === 0) empty.push(`${table}.${column}`);
  }
  expect(empty).toEqual([]);
});

it('every use of the key has been considered for rotation', () => {
  const uses = readdirSync('src', { recursive: true })
    .filter((name) => name.endsWith('.ts') && !/generated|rotation/.test(name))
    .flatMap((name) =>
      [...readFileSync(path.join('src', name), 'utf8').matchAll(/(?:cipher|sealer)\.(hash|seal)\(/g)].map(
        ([, use]) => `${path.basename(name)} ${use}`,
      ),
    );
  // A hash that is stored belongs in HASH_COLUMNS. One that is not stored changes with the key.
  expect(uses.sort()).toEqual([
    'blobs.ts hash',
    'blobs.ts seal',
    'check-digests.ts hash',
    'check-digests.ts hash',
    'deliveries.ts seal',
    'delivery.ts hash',
    'encryption-key.ts seal',
    'projects.ts seal',
    'sealed-files.ts seal',
    'serve-services.ts hash',
    'sessions.ts hash',
    'sessions.ts seal',
    'sign-in.ts seal',
    'slices.ts seal',
    'submissions.ts hash',
    'timeline.ts hash',
    'tokens.ts hash',
    'uploads.ts hash',
  ]);
});

/** Each blob column's text, with the text of each part in place of its address. */
async function contentsOf({ blobs }) {
  const partsOf = new Map((await prisma.blob.findMany()).map(({ address, parts }) => [address, parts]));
  const textAt = await blobs.readAll([...partsOf.keys()]);
  const expand = (address) =>
    partsOf.get(address).reduce((text, part) => text.split(part).join(expand(part)), textAt(address));
  const contents: string[] = [];
  for (const [table, columns] of Object.entries(BLOB_COLUMNS)) {
    const { rows } = await pglite.query(`SELECT unnest(ARRAY["${columns.join('", "')}"]) AS address FROM "${table}"`);
    contents.push(...rows.flatMap(({ address }) => (address ? `${table} ${expand(address)}` : [])));
  }
  return { count: partsOf.size, contents: contents.sort() };
}

it.each(['first', 'second'])('the %s rotation keeps all data, and nothing that the old key made', async () => {
  const [oldKey, old, before] = [key, await storeWith(key), await dumped()];
  const { projectId } = await sender();
  const [contents, repository] = [await contentsOf(old), await findRepository(old, projectId)];
  const store = await rotate();

  const after = await dumped();
  const keyed = /"(\\\\x[\da-f]+|[\w-]{43})"/g;
  const made = new Set(before.match(keyed));
  expect(made.size).toBeGreaterThan(contents.count * 2);
  expect(after.match(keyed).filter((value) => made.has(value))).toEqual([]);
  const rest = (text) =>
    text
      .replace(keyed, '')
      .replace(/.*(earlier-hash-keys|"sha256").*\n/g, '')
      .split('\n')
      .sort();
  expect(rest(after)).toEqual(rest(before));
  await expect(storeWith(oldKey)).rejects.toThrow('not the one');

  expect(await contentsOf(store)).toEqual(contents);
  expect(await findRepository(store, projectId)).toEqual(repository);
  expect((await findValidToken(store, readExpected().token)).role).toBe('read');
  expect(await findSignedIn(store, cookie)).toEqual(person);
  expect((await prisma.check.findFirst()).filesDigest).toBe(store.cipher.hash('files'));
  expect(await submitRender(store, manyFiles, { projectId: null, idempotencyKey: 'before' })).toMatchObject({
    isNew: false,
  });
  const [digest] = await saveUploads(store, await sender(), ['uploaded']);
  expect([(await holdUploads(store, await sender(), [digest])).size, await prisma.upload.count()]).toEqual([1, 1]);
  expect(await prisma.blob.count()).toBe(contents.count);
  expect((await prisma.timelineEntry.findFirst()).digest).toBe(store.cipher.hash('timeline'));
});

it('a process that still has the old key can store nothing, and calls no token wrong', async () => {
  const stale = await storeWith(key);
  const { projectId } = await sender();
  await rotate();
  const before = await dumped();
  await expect(submitRender(stale, manyFiles, { projectId: null })).rejects.toThrow('has_current_key');
  await expect(createProject(stale, 'late', { repository: { token: 't' } })).rejects.toThrow('has_current_key');
  await expect(createToken(stale, { projectId, name: 'late', role: 'read' })).rejects.toThrow('rotated');
  await expect(startSession(stale, person, 60)).rejects.toThrow('has_current_key');
  await expect(findSignedIn(stale, cookie)).rejects.toThrow('rotated');
  await expect(findValidToken(stale, readExpected().token)).rejects.toThrow('rotated');
  expect(await dumped()).toBe(before);
});

it('a generated key replaces the one in the file, and no key is ever lost', async () => {
  const keysOnDisk = () =>
    readdirSync(dataFolder)
      .sort()
      .map((name) => keyIn(dataFolder, name));
  writeFileSync(path.join(dataFolder, 'encryption-key'), key);
  writeFileSync(path.join(dataFolder, 'encryption-key.next'), 'left by a killed run');
  await rotateKey(session, { dataFolder, report() {} });
  const [generated, ...retired] = keysOnDisk();
  expect(new Set(retired)).toEqual(new Set([key, 'left by a killed run']));
  key = generated;
  expect((await storeWith(undefined)).cipher.checkValue).toBe((await storeWith(key)).cipher.checkValue);
});

it('a wrong key, a key that was used before or a damaged blob changes nothing', async () => {
  const { address } = await prisma.blob.findFirst({ where: { parts: { isEmpty: false } } });
  await pglite.query(`UPDATE "Blob" SET sealed = sealed || 'x' WHERE address = $1`, [address]);
  const before = await dumped();
  const attempt = (keys) => rotateKey(session, { dataFolder, report() {}, ...keys });
  await expect(attempt({ key: 'wrong', newKey: 'new' })).rejects.toThrow('not the one');
  await expect(attempt({ key })).rejects.toThrow('Set CROSSCHECK_NEW_ENCRYPTION_KEY');
  await expect(attempt({ key, newKey: firstKey })).rejects.toThrow('Make a new one');
  await expect(attempt({ key, newKey: 'new' })).rejects.toThrow(`${address} is damaged`);
  expect(await dumped()).toBe(before);
});
