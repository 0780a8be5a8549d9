import { MAX_DEPTH } from '../engine/settle/settler.ts';
import { groupKindOf } from '../manifests/kubernetes.ts';
import type { Bundle } from '../support/bundle.ts';
import { InputError } from '../support/errors.ts';
import { type RenderReport, refusal } from './render.ts';
import { composedKindsIn, type RenderOptions, renderBundle } from './render-bundle.ts';

export interface NestedReport {
  /** The key of the nested XR. Inside another it is `outer/inner`. */
  readonly resource: string;
  readonly report: RenderReport;
}

/** The first reconcile of every XR below a render that the bundle has a Composition for. Parents come first. */
export async function renderNested(
  root: RenderReport,
  bundle: Bundle,
  options: RenderOptions,
): Promise<NestedReport[]> {
  if (!root.result) return [];
  const composedKinds = await composedKindsIn(bundle);
  const found: NestedReport[] = [];

  async function descend({ result }: RenderReport, keys: readonly string[]): Promise<void> {
    for (const [key, composed] of Object.entries(result?.resources ?? {})) {
      if (!composedKinds.has(groupKindOf(composed))) continue;
      const report =
        keys.length < MAX_DEPTH
          ? await renderBundle(bundle, { ...options, composed })
          : refusal(new InputError('does-not-settle', `XRs nest more than ${MAX_DEPTH} deep.`), bundle);
      found.push({ resource: [...keys, key].join('/'), report });
      await descend(report, [...keys, key]);
    }
  }

  await descend(root, []);
  return found;
}
