import { conditionOf, withConditions } from '../../engine/conditions.ts';
import { keyOf } from '../../engine/crossplane.ts';
import { type Reconciliation, type RenderResult, reconcile } from '../../engine/reconcile/reconcile.ts';
import type { LiveComposite } from '../../engine/settle/live.ts';
import { fieldAt, walk } from '../../functions/paths.ts';
import { formatFieldPath } from '../../manifests/fieldpath.ts';
import { type JsonObject, jsonEqual, listAt, objectAt, own, without } from '../../manifests/json.ts';
import { Attachment } from '../../support/attachment.ts';
import type { Path } from '../../support/location.ts';
import { remembered } from '../../support/remembered.ts';
import { listed } from '../../support/text.ts';
import type { Diagnostic } from '../diagnostic.ts';
import { locateHolder } from '../inspect.ts';

const UNREADY = [conditionOf('Ready', 'False', 'Unavailable')];

/** A field that is no longer composed, or the whole resource if `path` is empty. */
interface Loss {
  readonly key: string;
  readonly path: Path;
}

/** The runs of one case share a reconciliation when they end with the same input, so it is probed once. */
const probed = new Attachment<Reconciliation, Promise<Diagnostic[]>>();

/** A resource is composed only while another is ready. One reconcile without it deletes it, with no grace period. */
export function deletedWhenUnready(live: LiveComposite): Promise<Diagnostic[]> {
  const { input, reconciliation } = live.lastPass;
  return remembered(probed, reconciliation, () => probe(live, input.observed.map(keyOf)));
}

/** Finds which resources cause a loss when unready: it tries them all, and then each half that loses something. */
async function probe(live: LiveComposite, keys: readonly string[]): Promise<Diagnostic[]> {
  const [only] = keys;
  const losses = only === undefined ? [] : await lossesWhileUnready(live, new Set(keys));
  const [first] = losses;
  if (first === undefined) return [];
  if (keys.length > 1) {
    const middle = keys.length >> 1;
    return [...(await probe(live, keys.slice(0, middle))), ...(await probe(live, keys.slice(middle)))];
  }
  const lost = losses.map(({ key, path }) => (path.length === 0 ? `"${key}"` : `${formatFieldPath(path)} of "${key}"`));
  return [
    {
      code: 'deleted-when-unready',
      severity: 'warning',
      message: `If "${only}" turns unready for even one reconcile, Crossplane deletes ${listed(lost)}.`,
      fix: 'Also keep it once it is observed, or order creation with function-sequencer.',
      ...locateHolder(live.lastPass.reconciliation.trace, first.key, first.path),
    },
  ];
}

async function lossesWhileUnready({ lastPass, world }: LiveComposite, keys: ReadonlySet<string>): Promise<Loss[]> {
  const { input, reconciliation } = lastPass;
  const runtime = world.runtimeOf(input.composition);
  const observed = input.observed.map((resource) =>
    keys.has(keyOf(resource)) && listAt(resource, 'status', 'conditions').length > 0
      ? withConditions(resource, UNREADY)
      : resource,
  );
  const settled = reconciliation.result;
  let { result } = await reconcile({ ...input, observed }, runtime);
  // The code may test a field of the XR's status, and sees a change to that only in the next reconcile.
  if (result && settled && !jsonEqual(reportOf(result), reportOf(settled))) {
    const composite = { ...input.composite, status: result.composite.status ?? {} };
    ({ result } = await reconcile({ ...input, observed, composite }, runtime));
  }
  return result && settled ? lossesBetween(settled, result) : [];
}

function reportOf({ composite }: RenderResult): JsonObject {
  return without(objectAt(composite, 'status') ?? {}, 'conditions');
}

/** The resources and fields that `after` lacks, with whole resources first. */
function lossesBetween(before: RenderResult, after: RenderResult): Loss[] {
  const losses = Object.entries(before.resources).flatMap(([key, resource]): Loss[] => {
    const now = own(after.resources, key);
    if (now === undefined) return [{ key, path: [] }];
    if (jsonEqual(resource.spec, now.spec)) return [];
    const [path] = [...walk(resource.spec ?? null, ['spec'])].find(([at]) => fieldAt(now, at) === undefined) ?? [];
    return path ? [{ key, path }] : [];
  });
  return losses.toSorted((left, right) => left.path.length - right.path.length);
}
