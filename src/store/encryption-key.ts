import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { Cipher } from './cipher.ts';
import { KEY_FILE, keptSecret } from './database/data-folder.ts';
import type { Transaction } from './database/database.ts';
import { rowsOf, type Session } from './database/session.ts';
import { SetupError } from './errors.ts';
import type { PrismaClient, Property } from './generated/client.ts';

const CHECK = 'encryption-key-check';
const EARLIER = 'earlier-hash-keys';

/** Holds a generated key from before its rotation begins until that has ended. */
export const NEXT_KEY_FILE = `${KEY_FILE}.next`;
export const retiredKeyFile = (checkValue: string): string => `${KEY_FILE}.old-${checkValue.slice(0, 8)}`;

const REMEDY =
  'Set CROSSCHECK_ENCRYPTION_KEY to the key that the database was first used with or last rotated to, ' +
  'or CROSSCHECK_DATA_DIR to the folder that holds its encryption-key file.';

/** What a database knows of its key. */
export interface KeyRecord {
  readonly checkValue: string;
  /** Sealed. Absent until the key is rotated. */
  readonly earlierHashKeys: string | undefined;
}

/** The first key to open a database leaves its check value there, and only a rotation changes that. */
export async function cipherFor(prisma: PrismaClient, dataFolder: string, setting?: string): Promise<Cipher> {
  for (;;) {
    const record = recordOf(await prisma.property.findMany());
    if (record) return cipherOf(record, requireKey(record, dataFolder, setting));
    const file = path.join(dataFolder, KEY_FILE);
    const key = setting ?? keptSecret(file);
    if (key === '') throw new SetupError(`${file} is empty. ${REMEDY}`);
    await prisma.property.createMany({ data: propertiesOf(new Cipher(key)), skipDuplicates: true });
  }
}

/** False once the key has been rotated under a running process. */
export async function isCurrent(cipher: Cipher, database: Transaction): Promise<boolean> {
  return (await database.property.findUnique({ where: { name: CHECK } }))?.value === cipher.checkValue;
}

export async function requireCurrent(cipher: Cipher, database: Transaction): Promise<void> {
  if (!(await isCurrent(cipher, database))) throw new Error('The encryption key has been rotated.');
}

export async function readKeyRecord(session: Session): Promise<KeyRecord | undefined> {
  const [table] = await rowsOf<{ name: string | null }>(session, `SELECT to_regclass('"Property"')::text AS name`);
  return table?.name ? recordOf(await rowsOf<Property>(session, 'SELECT name, value FROM "Property"')) : undefined;
}

function recordOf(properties: readonly Property[]): KeyRecord | undefined {
  const [checkValue, earlierHashKeys] = [CHECK, EARLIER].map(
    (name) => properties.find((row) => row.name === name)?.value,
  );
  return checkValue === undefined ? undefined : { checkValue, earlierHashKeys };
}

export function propertiesOf(cipher: Cipher): Property[] {
  const { checkValue, earlierHashKeys } = cipher;
  const earlier = { name: EARLIER, value: cipher.seal(EARLIER, earlierHashKeys.join()).toString('base64') };
  return [{ name: CHECK, value: checkValue }, ...(earlierHashKeys.length > 0 ? [earlier] : [])];
}

export function cipherOf({ earlierHashKeys }: KeyRecord, key: string): Cipher {
  const cipher = new Cipher(key);
  if (earlierHashKeys === undefined) return cipher;
  return new Cipher(key, cipher.open(EARLIER, Buffer.from(earlierHashKeys, 'base64')).split(','));
}

export function fits(key: string | undefined, { checkValue }: KeyRecord): key is string {
  return key !== undefined && new Cipher(key).checkValue === checkValue;
}

export function requireKey(record: KeyRecord, dataFolder: string, setting: string | undefined): string {
  const key = setting ?? findGeneratedKey(record, dataFolder);
  if (fits(key, record)) return key;
  const file = path.join(dataFolder, KEY_FILE);
  if (setting === undefined && !existsSync(file)) {
    throw new SetupError(`The database is encrypted, but there is no key at ${file}. ${REMEDY}`);
  }
  const source = setting === undefined ? file : 'CROSSCHECK_ENCRYPTION_KEY';
  throw new SetupError(`The key in ${source} is not the one that the database is encrypted with. ${REMEDY}`);
}

/** A rotation moves a key from each of these files to the next, so in this order it is found at any moment. */
export function findGeneratedKey(record: KeyRecord, dataFolder: string): string | undefined {
  return [NEXT_KEY_FILE, KEY_FILE, retiredKeyFile(record.checkValue)]
    .map((name) => keyIn(dataFolder, name))
    .find((key) => fits(key, record));
}

export function keyIn(folder: string, name: string = KEY_FILE): string | undefined {
  try {
    return readFileSync(path.join(folder, name), 'utf8').trim();
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return undefined;
    throw error;
  }
}
