import { digestOfText } from '../support/digest.ts';
import { portions } from './blobs.ts';
import { Prisma } from './generated/client.ts';
import type { Store } from './store.ts';

export const PURPOSES = ['files', 'snapshot'] as const;
export type Purpose = (typeof PURPOSES)[number];

/**
 * Uploads are found only by the token that sent them, and for the same purpose. Knowing a digest therefore neither
 * gives anyone else the text, nor tells them that it is stored.
 */
export interface Sender {
  readonly projectId: string;
  readonly callerId: string;
  readonly purpose: Purpose;
}

export interface UploadedText {
  /** Of a blob that `blobs.batch(projectId).add(text)` would give too. */
  readonly address: string;
  readonly characters: number;
}

/**
 * An upload expires by time alone. If it lasted as long as its blob, its survival would tell the sender that someone
 * else has stored the same text.
 */
const DAYS_KEPT = 7;

/** Gives the digests of the texts. */
export async function saveUploads(store: Store, sender: Sender, texts: readonly string[]): Promise<string[]> {
  const batch = store.blobs.batch(sender.projectId);
  const digests = texts.map(digestOfText);
  const keys = digests.map((digest) => keyOf(store, sender, digest));
  const addresses = texts.map((text) => batch.add(text));
  await store.prisma.$transaction(async (transaction) => {
    await batch.write(transaction);
    // One order for all writers, or two that share texts could deadlock.
    await transaction.$executeRaw`
      INSERT INTO "Upload" (key, "textBlob", characters, "projectId", "expiresAt")
      SELECT DISTINCT sent.*, ${sender.projectId}::uuid, now() + ${lifetimeIn(sender.projectId)}
      FROM unnest(${keys}::text[], ${addresses}::text[], ${texts.map(({ length }) => length)}::int[]) AS sent
      ORDER BY 1
      ON CONFLICT (key) DO UPDATE SET "expiresAt" = excluded."expiresAt"`;
  });
  return digests;
}

/** Finds the texts that the sender has uploaded, by digest. Their blobs are then safe to refer to for an hour. */
export async function holdUploads(
  store: Store,
  sender: Sender,
  digests: Iterable<string>,
): Promise<Map<string, UploadedText>> {
  const held = new Map<string, UploadedText>();
  for await (const portion of portions([...new Set(digests)], () => 0)) {
    const keys = portion.map((digest) => keyOf(store, sender, digest));
    const isSound = Prisma.sql`key = ANY(${keys}::text[]) AND "expiresAt" > now() + interval '1 hour'`;
    const lifetime = lifetimeIn(sender.projectId);
    // Renewing only past half of the lifetime lets most checks write no row here.
    const rows = await store.prisma.$queryRaw<(UploadedText & { digest: string })[]>`
      WITH renewed AS (
        UPDATE "Upload" SET "expiresAt" = now() + ${lifetime} WHERE key IN (
          SELECT key FROM "Upload" WHERE ${isSound} AND "expiresAt" < now() + ${lifetime} / 2 ORDER BY key FOR UPDATE))
      SELECT digest, "textBlob" AS address, characters FROM "Upload"
      JOIN unnest(${keys}::text[], ${portion}::text[]) AS asked(key, digest) USING (key) WHERE ${isSound}`;
    for (const { digest, ...text } of rows) held.set(digest, text);
  }
  return held;
}

/** Gives whether any blob may be unused now. */
export async function deleteExpiredUploads({ prisma }: Store, projectId: string): Promise<boolean> {
  // A row that is locked is being sent again.
  const deleted = await prisma.$executeRaw`
    DELETE FROM "Upload" WHERE key IN (
      SELECT key FROM "Upload" WHERE "projectId" = ${projectId}::uuid AND "expiresAt" < now() FOR UPDATE SKIP LOCKED)`;
  return deleted > 0;
}

export async function hasUploads({ prisma }: Store, projectId: string): Promise<boolean> {
  return (await prisma.upload.findFirst({ where: { projectId } })) !== null;
}

function lifetimeIn(projectId: string): Prisma.Sql {
  return Prisma.sql`(
    SELECT make_interval(days => least("retentionDays", ${DAYS_KEPT}::int)) FROM "Project" WHERE id = ${projectId}::uuid)`;
}

function keyOf({ cipher }: Store, { projectId, callerId, purpose }: Sender, digest: string): string {
  return cipher.hash(`upload ${projectId} ${callerId} ${purpose} ${digest}`);
}
