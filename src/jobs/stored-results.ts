import { LRUCache } from 'lru-cache';
import { isCurrentEdition } from '../secrets/edition.ts';
import { openReport, type StoredReport } from '../store/checks/check-reports.ts';
import type { StoredCheck } from '../store/checks/checks.ts';
import type { StoredComparison } from '../store/checks/comparisons.ts';
import { readRenderInput, type StoredRender } from '../store/renders.ts';
import type { ShownRender } from '../tasks/remask-tasks.ts';
import type { Services } from './services.ts';

/* Stored results as they may be shown. Those of an earlier release are masked again, and stay as they are in the store. */

export type Readers = Pick<Services, 'store' | 'sandbox'>;

/** By the bundle's address, which fixes its content. A timeline or a page reads the same checks many times. */
const secretsOfBundles = new LRUCache<string, string[]>({
  max: 1000,
  maxSize: 1e7,
  sizeCalculation: (secrets) => secrets.join().length + 1,
});

async function secretsAt({ store, sandbox }: Readers, addresses: readonly (string | null)[]): Promise<string[]> {
  const secrets: string[][] = [];
  for (const address of addresses.filter((one) => one !== null)) {
    const found =
      secretsOfBundles.get(address) ?? (await sandbox.run('findSecrets', await store.blobs.readBundle(address)));
    secretsOfBundles.set(address, found);
    secrets.push(found);
  }
  return secrets.flat();
}

export function openShownReport({ store, sandbox }: Readers, check: StoredCheck): Promise<StoredReport | undefined> {
  const readers = { store, sandbox: sandbox.for(check.projectId) };
  return openReport(store, check, async (text) => {
    const secrets = await secretsAt(readers, [check.mergedBlob ?? check.headBlob, check.baseBlob]);
    return readers.sandbox.run('remaskReport', { text, secrets });
  });
}

/** Gives the JSON text of its changes. */
export async function readShownComparison(readers: Readers, comparison: StoredComparison): Promise<string> {
  const { store } = readers;
  const sandbox = readers.sandbox.for(comparison.projectId);
  const text = await store.blobs.read(comparison.changesBlob);
  if (isCurrentEdition(text)) return text;
  const renders = await store.prisma.render.findMany({ where: { id: { in: [comparison.baseId, comparison.headId] } } });
  const secrets = await secretsAt(
    { store, sandbox },
    renders.map(({ inputBlob }) => inputBlob),
  );
  return sandbox.run('remaskReport', { text, secrets });
}

/** The trace is large, so it is read only when it is asked for. */
export async function readShownRender(
  { store, sandbox }: Readers,
  { id, projectId, job, outputBlob, traceBlob, unmaskedBlob }: StoredRender,
): Promise<Omit<ShownRender, 'trace'> & { trace(): Promise<string> }> {
  const read = async (address: string | null): Promise<string | undefined> =>
    address === null ? undefined : store.blobs.read(address);
  const trace = async (): Promise<string> => (await read(traceBlob)) ?? '[]';
  const error = job.error ?? undefined;
  const output = await read(outputBlob);
  if (output === undefined || isCurrentEdition(output)) return { output: output ?? '{"diagnostics":[]}', error, trace };

  const stored = { output, error, trace: await trace(), unmasked: await read(unmaskedBlob) };
  const shown = await sandbox.for(projectId).run('remaskRender', { ...(await readRenderInput(store, id)), ...stored });
  return { ...shown, trace: () => Promise.resolve(shown.trace) };
}
