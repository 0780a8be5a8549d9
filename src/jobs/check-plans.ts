import { LRUCache } from 'lru-cache';
import type { Heading } from '../check/case/heading.ts';
import type { CheckInput } from '../check/plan.ts';
import { readCheckFiles, type StoredCheck } from '../store/checks/checks.ts';
import { SandboxedCheck } from '../tasks/checks/sandboxed-check.ts';
import { withExportsAsSnapshots } from '../tasks/snapshots/exports-in-files.ts';
import { openSnapshots } from './check-snapshots.ts';
import { KeptOutcomes } from './kept-outcomes.ts';
import type { Services } from './services.ts';

export interface PlannedCheck {
  readonly sandboxed: SandboxedCheck;
  readonly cases: readonly Heading[];
}

/** So that a worker reads the files of a check once, and not for each slice. */
const recent = new LRUCache<string, Promise<PlannedCheck>>({
  max: 4,
  ttl: 60_000,
  ttlAutopurge: true,
  updateAgeOnGet: true,
});

const keptOutcomes = new KeptOutcomes();

export function planOf(check: StoredCheck, services: Services): Promise<PlannedCheck> {
  let planned = recent.get(check.id);
  if (planned === undefined) {
    planned = plan(check, services);
    recent.set(check.id, planned);
    planned.catch(() => recent.delete(check.id));
  }
  return planned;
}

async function plan(check: StoredCheck, services: Services): Promise<PlannedCheck> {
  const { store, sandbox, functions, runsFunctionsFor } = services;
  const runFunctions = runsFunctionsFor?.includes(check.project.name);
  const rights = check.fromFork ? rightsOfForks(services) : { settings: { ...functions, runFunctions } };
  const snapshots = await openSnapshots(store, sandbox, check);
  const input = await withExportsAsSnapshots(sandbox, {
    ...(await readCheckFiles(store, check)),
    ...rights,
    snapshots,
  });
  const sandboxed = new SandboxedCheck(sandbox, input, check.id);
  const cases = await sandboxed.cases();
  await sandboxed.recall(cases, keptOutcomes.memoryFor(check));
  return { sandboxed, cases };
}

/** A fork must not use the operator's credentials: neither their registry logins, nor their function endpoints. Nor is its code ever run. */
function rightsOfForks({ functions, hasRegistryLogins }: Services): Pick<CheckInput, 'settings' | 'whyNoDownloads'> {
  return {
    settings: { ...functions, mappings: functions.mappings.map(({ endpoint: _, ...mapping }) => mapping) },
    whyNoDownloads: hasRegistryLogins ? "the service's registry logins are not used for a fork" : undefined,
  };
}
