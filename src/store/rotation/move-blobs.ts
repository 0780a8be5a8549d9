import { addressOf } from '../blobs.ts';
import { quoted, rowsOf, type Session } from '../database/session.ts';
import { BLOB_COLUMNS } from '../unused-blobs.ts';
import { type Ciphers, keysIn, recordMoves, reseal, unlessDamaged } from './rows.ts';

interface StoredBlob {
  readonly address: string;
  readonly sealed: Uint8Array;
  readonly parts: string[] | null;
  /** The id of its project, or nothing for none. Null if no row leads to it. */
  readonly owner: string | null;
  /** The new addresses of those parts that have parts themselves. */
  readonly movedParts: Record<string, string> | null;
}

interface MovedBlob {
  readonly old: string;
  readonly new: string;
  /** In Base64. */
  readonly sealed: string;
  readonly parts: readonly string[];
}

const REPORT_EVERY = 20_000;
const ADDRESS_OR_WORD = /[\w-]{43,}/g;

const LEAVES = `
  SELECT address AS found, octet_length(sealed) AS bytes FROM "Blob" WHERE coalesce(cardinality(parts), 0) = 0`;
const LISTS_WHOSE_PARTS_HAVE_MOVED = `
  SELECT address AS found, octet_length(sealed) AS bytes FROM "Blob" JOIN moves ON old = address
  WHERE new IS NULL AND NOT EXISTS (SELECT FROM moves AS part WHERE part.old = ANY(parts) AND part.new IS NULL)`;
const READ = `
  SELECT address, sealed, parts, owner,
    (SELECT json_object_agg(part.old, part.new) FROM moves AS part WHERE part.old = ANY(parts)) AS "movedParts"
  FROM "Blob" LEFT JOIN moves ON old = address WHERE address = ANY($1::text[])`;
const WRITE = `
  UPDATE "Blob" SET address = moved.new, sealed = decode(moved.sealed, 'base64'), parts = moved.parts
  FROM json_to_recordset($1::text::json) AS moved(old text, new text, sealed text, parts text[])
  WHERE address = moved.old`;

/**
 * Gives every blob the address that the new key would have given it, since an old address lets whoever has the old key
 * test a guess. A list holds the addresses of its parts, so its text changes too, and it moves after them.
 */
export async function moveBlobs(session: Session, ciphers: Ciphers, report: (progress: string) => void): Promise<void> {
  const [{ total } = { total: 0 }] = await rowsOf<{ total: number }>(
    session,
    'SELECT count(*)::int AS total FROM "Blob"',
  );
  report(`Encrypting ${total} blobs anew.`);
  await noteLists(session);
  let done = 0;
  const moveAll = async (query: string): Promise<boolean> => {
    const before = done;
    for await (const addresses of keysIn(session, query)) {
      const moved = (await rowsOf<StoredBlob>(session, READ, [addresses])).map((blob) => move(blob, ciphers));
      await session.query(WRITE, [JSON.stringify(moved)]);
      await recordMoves(
        session,
        moved.filter(({ parts }) => parts.length > 0),
      );
      done += moved.length;
      if (done % REPORT_EVERY < moved.length) report(`${done} of ${total}`);
    }
    return done > before;
  };
  await moveAll(LEAVES);
  while (await moveAll(LISTS_WHOSE_PARTS_HAVE_MOVED));
}

/** A blob's address depends on its project, which only the rows that lead to it know. */
async function noteLists(session: Session): Promise<void> {
  const roots = Object.entries(BLOB_COLUMNS).map(
    ([table, columns]) =>
      `SELECT unnest(ARRAY[${columns.map(quoted).join()}]), coalesce("projectId"::text, '') FROM ${quoted(table)}`,
  );
  await session.exec(`
    ANALYZE "Blob";
    WITH RECURSIVE owned(address, owner) AS (
      (${roots.join(' UNION ')}) UNION SELECT unnest(parts), owner FROM "Blob" JOIN owned USING (address))
    INSERT INTO moves (old, owner)
    SELECT address, min(owner) FROM "Blob" LEFT JOIN owned USING (address) WHERE cardinality(parts) > 0 GROUP BY address;
    ANALYZE moves`);
}

function move({ address: old, sealed, parts, owner, movedParts }: StoredBlob, ciphers: Ciphers): MovedBlob {
  const { from, to } = ciphers;
  if (!parts?.length) {
    const address = to.rehash(old);
    return { old, new: address, sealed: reseal(ciphers, sealed, old, address), parts: [] };
  }
  const moves = new Map(parts.map((part) => [part, movedParts?.[part] ?? to.rehash(part)]));
  const moved = (word: string): string => moves.get(word) ?? word;
  const oldText = unlessDamaged(old, () => from.open(old, sealed));
  const text = oldText.replace(ADDRESS_OR_WORD, moved);
  // Any address will do for a list that is about to be deleted as unused.
  const address = owner === null ? to.rehash(old) : addressOf(to, owner, text, parts);
  return { old, new: address, sealed: to.seal(address, text).toString('base64'), parts: parts.map(moved) };
}
