import type { FunctionSettings } from '../../engine/pipeline/function-settings.ts';
import { explain } from '../../render/explain/explain.ts';
import type { Explanation, Question } from '../../render/explain/explanation.ts';
import { renderBundle } from '../../render/render-bundle.ts';
import { secretsOfRenders } from '../../render/secrets.ts';
import type { TaskHost } from '../../sandbox/protocol.ts';
import { InputError } from '../../support/errors.ts';
import { withinOutputLimit } from '../output-limits.ts';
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
  const root = await renderBundle(bundle, { ...options, settings, callEndpoint, download });
  const below = nested === undefined ? [] : await root.nested();
  const { report } = (nested === undefined ? root : below.find(({ resource }) => resource === nested)) ?? {};
  if (!report) return { refusal: `The render has no nested XR with the key "${nested}".` };
  const reports = [root, ...below].map((rendered) => rendered.report);
  const secrets = await secretsOfRenders(bundle, options.context, reports);
  try {
    return { explanation: withinOutputLimit(explain(report, question, { sources: bundle, secrets })) };
  } catch (error) {
    if (error instanceof InputError) return { refusal: error.message };
    throw error;
  }
}
