import { withDefaults } from '../engine/definition.ts';
import { MAX_DEPTH, TooDeepError } from '../engine/settle/settler.ts';
import type { JsonObject } from '../manifests/json.ts';
import type { Bundle } from '../support/bundle.ts';
import { asComposed } from './as-composed.ts';
import { type RenderHost, type RenderReport, type RenderRequest, refusal, render } from './render.ts';

export interface NestedReport {
  /** The key of the nested XR. Inside another it is `outer/inner`. */
  readonly resource: string;
  readonly report: RenderReport;
}

/** The first reconcile of every XR below a render that its revision has a Composition for. Parents come first. */
export async function renderNested(
  request: RenderRequest,
  root: RenderReport,
  host: RenderHost,
  bundle: Bundle,
  limit = Infinity,
): Promise<NestedReport[]> {
  const found: NestedReport[] = [];

  async function renderComposed(composed: JsonObject, keys: readonly string[]): Promise<RenderReport | undefined> {
    try {
      const nested = nestedRequest(request, composed);
      if (nested && keys.length > MAX_DEPTH) throw new TooDeepError(keys.join('/'));
      return nested && (await render(nested, host, bundle));
    } catch (error) {
      return refusal(error, bundle);
    }
  }

  async function descend({ result }: RenderReport, above: readonly string[]): Promise<void> {
    for (const [key, composed] of Object.entries(result?.resources ?? {})) {
      if (found.length >= limit) return;
      const keys = [...above, key];
      const report = await renderComposed(composed, keys);
      if (report === undefined) continue;
      found.push({ resource: keys.join('/'), report });
      await descend(report, keys);
    }
  }

  await descend(root, []);
  return found;
}

/** Nothing for a resource that is no XR. A nested XR has nothing observed. */
function nestedRequest({ inputs, context }: RenderRequest, composed: JsonObject): RenderRequest | undefined {
  const nested = inputs.nestedXrOf(composed);
  if (nested === undefined) return undefined;
  const written = inputs.compositionFor(nested);
  const composition = inputs.compositionOf(written);
  const given = { ...nested, composite: withDefaults(composed, nested.definition) };
  return {
    inputs,
    given: asComposed(given, [written]),
    composition,
    functions: inputs.functionsOf(composition),
    observed: [],
    context,
  };
}
