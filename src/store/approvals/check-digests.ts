import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Bundle } from '../../support/bundle.ts';
import { digestOfText } from '../../support/digest.ts';
import { readCheckFiles } from '../checks/checks.ts';
import type { Check } from '../generated/client.ts';
import type { Store } from '../store.ts';

const FILES_PER_TURN = 500;

/** They depend on the texts alone, unlike the address of a blob, which differs with how the files were sent. */
export async function digestsOf(store: Store, check: Check): Promise<Pick<Check, 'filesDigest' | 'changeDigest'>> {
  const { head, base = new Map<string, string>() } = await readCheckFiles(store, check);
  const own =
    check.mergedBlob === null || check.headBlob === null ? head : await store.blobs.readBundle(check.headBlob);
  return {
    filesDigest: store.cipher.hash(`files ${await digestByFile([own], (path) => own.get(path) ?? '')}`),
    changeDigest: store.cipher.hash(
      `change ${await digestByFile([base, head], (path) => changedLines(base.get(path), head.get(path)))}`,
    ),
  };
}

/** An empty file counts as none, as it does when the command looks for edits. */
async function digestByFile(bundles: readonly Bundle[], textAt: (path: string) => string): Promise<string> {
  const paths = [...new Set(bundles.flatMap((bundle) => [...bundle.keys()]))].sort();
  const entries: [string, string][] = [];
  for (const path of paths) {
    const text = textAt(path);
    if (text !== '' && entries.push([path, digestOfText(text)]) % FILES_PER_TURN === 0) await nextTurn();
  }
  return digestOfText(JSON.stringify(entries));
}

/** How many more or fewer times each line occurs. That has no positions, so it is the same after a clean rebase. */
function changedLines(before = '', after = ''): string {
  if (before === after) return '';
  const counts = new Map<string, number>();
  for (const line of before.split('\n')) counts.set(line, (counts.get(line) ?? 0) - 1);
  for (const line of after.split('\n')) counts.set(line, (counts.get(line) ?? 0) + 1);
  const changed = [...counts].filter(([, count]) => count !== 0);
  return JSON.stringify(changed.map(([line, count]) => `${count} ${line}`).sort());
}
