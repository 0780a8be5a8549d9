import { COMPOSITE_LABEL } from '../../engine/crossplane.ts';
import { type JsonObject, listAt, stringAt } from '../../manifests/json.ts';
import { groupKindOf, type TypeRef } from '../../manifests/kubernetes.ts';
import { printable } from '../../reports/terminal.ts';
import type { Sandbox } from '../../sandbox/sandbox.ts';
import type { Entry } from '../../snapshots/export/entries.ts';
import { ExportReader } from '../../tasks/snapshots/export-reader.ts';
import type { Tasks } from '../../tasks/tasks.ts';
import { readBundles } from '../check/bundles.ts';
import { printAside } from '../output.ts';
import { Kubectl, KubectlError } from './kubectl.ts';

const EXPORT_FILE = 'cluster.json';
const SECRET: TypeRef = { apiVersion: 'v1', kind: 'Secret' };
const CONNECTION_SECRETS = ['--field-selector=type=connection.crossplane.io/v1alpha1'];

/** Exports the XRs of the repository in `dir`, all that they have composed, and what its functions may ask for. */
export async function readCluster(sandbox: Sandbox<Tasks>, context: string, dir: string): Promise<ExportReader> {
  const kubectl = new Kubectl(context);
  const { head } = await readBundles(dir, {});
  const served = await kubectl.servedKinds();
  const wanted = await sandbox.run('wantedKinds', { files: head, served });
  if (wanted.xrs.length === 0)
    throw new Error(`the cluster serves no kind that a Composition or XRD in ${dir} is for. Check --context and --dir`);

  const composed = new Map<string, TypeRef>();
  const reader = new ExportReader(sandbox, (entry) => {
    for (const type of composedBy(entry)) if (!composed.has(groupKindOf(type))) composed.set(groupKindOf(type), type);
  });
  const read = async (type: TypeRef, filter: readonly string[], isNeeded: boolean): Promise<void> => {
    try {
      await reader.read(EXPORT_FILE, kubectl.list(type, filter));
    } catch (error) {
      if (isNeeded || !(error instanceof KubectlError && error.isForbidden)) throw error;
      printAside(`crosscheck: you may not list ${printable(groupKindOf(type))}, so it is left out\n`);
    }
  };

  const whole = new Map([...wanted.required, ...wanted.xrs].map((type) => [groupKindOf(type), type]));
  for (const type of whole.values()) await read(type, [], wanted.xrs.includes(type));
  const servedKinds = new Set(served.map(groupKindOf));
  // Nested XRs add their kinds as it goes.
  for (const [groupKind, type] of composed) {
    if (servedKinds.has(groupKind) && !whole.has(groupKind))
      await read(type, [`--selector=${COMPOSITE_LABEL}`], groupKind !== SECRET.kind);
  }
  if (wanted.readsConnectionDetails && !whole.has(SECRET.kind)) await read(SECRET, CONNECTION_SECRETS, false);
  return reader;
}

/** In the versions that the Composition writes, which are the ones to compare with. */
function composedBy({ json }: Entry): TypeRef[] {
  if (!json.includes('"resourceRefs"')) return [];
  const xr = JSON.parse(json) as JsonObject;
  return [...listAt(xr, 'spec', 'resourceRefs'), ...listAt(xr, 'spec', 'crossplane', 'resourceRefs')].map(
    (reference) => ({ apiVersion: stringAt(reference, 'apiVersion'), kind: stringAt(reference, 'kind') }),
  );
}
