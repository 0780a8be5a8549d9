import { portions } from '../blobs.ts';
import type { Cipher } from '../cipher.ts';
import { rowsOf, type Session } from '../database/session.ts';
import { SetupError } from '../errors.ts';

export interface Ciphers {
  readonly from: Cipher;
  readonly to: Cipher;
}

const KEYS_PER_FETCH = 2000;

/**
 * The column `found` of a query, in portions whose column `bytes` adds up to what fits in memory. It does not see what
 * is written meanwhile.
 */
export async function* keysIn(session: Session, query: string): AsyncGenerator<string[]> {
  await session.exec(`DECLARE rotated NO SCROLL CURSOR FOR ${query}`);
  for (let isDone = false; !isDone; ) {
    const rows = await rowsOf<{ found: string; bytes: number }>(session, `FETCH ${KEYS_PER_FETCH} FROM rotated`);
    for await (const portion of portions(rows, ({ bytes }) => bytes)) yield portion.map(({ found }) => found);
    isDone = rows.length < KEYS_PER_FETCH;
  }
  await session.exec('CLOSE rotated');
}

/** Notes what hashes become, in the temporary table `moves`. */
export async function recordMoves(session: Session, moves: readonly { old: string; new: string }[]): Promise<void> {
  await session.query(
    `INSERT INTO moves (old, new) SELECT * FROM unnest($1::text[], $2::text[])
     ON CONFLICT (old) DO UPDATE SET new = excluded.new`,
    [moves.map(({ old }) => old), moves.map((move) => move.new)],
  );
}

/** In Base64. */
export function reseal({ from, to }: Ciphers, sealed: Uint8Array, oldAddress: string, address: string): string {
  return to
    .encrypt(
      address,
      unlessDamaged(oldAddress, () => from.decrypt(oldAddress, sealed)),
    )
    .toString('base64');
}

export function unlessDamaged<Opened>(address: string, open: () => Opened): Opened {
  try {
    return open();
  } catch {
    throw new SetupError(`What is stored under ${address} is damaged, and does not open. Nothing was changed.`);
  }
}
