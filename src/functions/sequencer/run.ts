import { Fatal, failWith } from '../fatal.ts';
import type { FunctionHost } from '../function.ts';
import type { KeyReference } from '../inspection.ts';
import type { RunFunctionRequest, RunFunctionResponse } from '../protocol.ts';
import { quoteText } from '../quote.ts';
import { lacks } from '../releases/history.ts';
import { missesChange } from '../releases/missed-change.ts';
import { decodeAsPinned } from '../releases/pinned-input.ts';
import { sequencer as history } from '../releases/small-functions.ts';
import { respondTo, resultOf, withResults } from '../response.ts';
import { ttlFromInput } from '../ttl.ts';
import { type Input, inputShape, type Rule } from './input.ts';
import { referenceOf, Sequencer, type Stage } from './sequencer.ts';

export async function run(request: RunFunctionRequest, host: FunctionHost): Promise<RunFunctionResponse> {
  let response = respondTo(request);
  const report = (message: string): void => {
    response = withResults(response, resultOf('SEVERITY_NORMAL', message));
  };
  try {
    const { value: input, failure } = decodeAsPinned(inputShape, request.input, history, host);
    if (failure) {
      const message = `cannot get Function input from *v1.RunFunctionRequest: ${failure.message}`;
      throw new Fatal(message, { path: failure.path });
    }
    if (input.cacheTTL) response = respondTo(request, ttlFromInput('cacheTTL', input.cacheTTL));

    const references = (): KeyReference[] => (input.rules ?? []).flatMap(stagesOf).map(referenceOf);
    host.note({ kind: 'key-patterns', references });

    const sequencer = new Sequencer(request, input);
    for (const [index, rule] of (input.rules ?? []).entries()) {
      const { condition: expression, createOnly, deleteOnly } = rule;
      const path = ['rules', index];
      if (createOnly && deleteOnly) {
        const message = `rule for sequence ${labelOf(rule)} cannot have both deleteOnly and createOnly set to true`;
        throw new Fatal(message, { path });
      }
      const applies = await isApplicable(rule, index, request, host);
      if (!applies)
        report(`Skipping sequence ${labelOf(rule)}: condition ${quoteText(expression ?? '')} evaluated to false`);

      const stages = stagesOf(rule, index);
      tellOfOlderPatterns(stages, input, host);
      // What exists is still deleted in order after its condition has turned false.
      if (input.enableDeletionSequencing && !createOnly) sequencer.orderDeletion(stages);
      if (applies && !deleteOnly) sequencer.orderCreation(stages, report);
    }
    host.note({ kind: 'delays', delays: sequencer.delays });
    return { ...response, desired: sequencer.desired };
  } catch (error) {
    return failWith(response, error, host);
  }
}

/** Releases before v0.2.0 took a pattern for a plain key, and the next few each matched in another way. */
function tellOfOlderPatterns(stages: readonly Stage[], input: Input, host: FunctionHost): void {
  const { patterns, usagesOfPatterns } = history.changes;
  if (!lacks(host.pinned, usagesOfPatterns)) return;
  const stage = stages.find(({ pattern }) => host.pinned === 'v0.2.0' || /[^\w.-]/.test(pattern));
  if (stage === undefined) return;
  missesChange(host, patterns, { path: stage.path });
  if (input.enableDeletionSequencing) missesChange(host, usagesOfPatterns, { path: stage.path });
}

function stagesOf({ sequence = [] }: Rule, index: number): Stage[] {
  return sequence.map((pattern, position) => ({ pattern, path: ['rules', index, 'sequence', position] }));
}

async function isApplicable(
  rule: Rule,
  index: number,
  request: RunFunctionRequest,
  host: FunctionHost,
): Promise<boolean> {
  if (!rule.condition) return true;
  const { conditionHolds } = await import('./condition.ts');
  const condition = { expression: rule.condition, path: ['rules', index, 'condition'], sequence: labelOf(rule) };
  return conditionHolds(condition, request, host);
}

function labelOf({ sequence = [] }: Rule): string {
  return `[${sequence.join(' ')}]`;
}
