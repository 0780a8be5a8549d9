import type { FunctionSettings } from '../engine/function-settings.ts';
import type { Json } from '../manifests/json.ts';
import { explain } from '../render/explain/explain.ts';
import type { Explanation, Question } from '../render/explain/explanation.ts';
import { renderBundle } from '../render/render-bundle.ts';
import { renderNested } from '../render/render-nested.ts';
import type { TaskHost } from '../sandbox/protocol.ts';
import { secretsIn, secretsInBundle } from '../secrets/find.ts';
import { InputError } from '../support/errors.ts';
import { withinOutputLimit } from './output-limits.ts';
import type { RenderInput } from './render-task.ts';

export type ExplainAnswer = { readonly explanation: Explanation } | { readonly refusal: string };

/** Renders again, since a stored render keeps no detail. */
export async function explainTask(
  {
    bundle,
    options,
    settings,
    question,
    nested,
  }: RenderInput & { readonly settings: FunctionSettings; readonly question: Question; readonly nested?: string },
  { callEndpoint, download }: TaskHost,
): Promise<ExplainAnswer> {
  const renderOptions = { ...options, settings, callEndpoint, download };
  const root = await renderBundle(bundle, renderOptions);
  const below = nested === undefined ? [] : await renderNested(root, bundle, renderOptions);
  const report = nested === undefined ? root : below.find(({ resource }) => resource === nested)?.report;
  if (!report) return { refusal: `The render has no nested XR with the key "${nested}".` };
  // An outer XR can hand a secret down as a plain field.
  const around: unknown = [options.context, nested && [root, below]];
  const secrets = [...secretsInBundle(bundle), ...secretsIn(around as Json)];
  try {
    return { explanation: withinOutputLimit(explain(report, question, { sources: bundle, secrets })) };
  } catch (error) {
    if (error instanceof InputError) return { refusal: error.message };
    throw error;
  }
}
