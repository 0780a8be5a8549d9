import { diffFields } from '../../diff/fields.ts';
import type { Json } from '../../manifests/json.ts';
import type { Diagnostic } from '../diagnostic.ts';
import type { RenderEvidence } from '../rule.ts';

const FIELDS_SHOWN = 10;

/** Under `--verify`, a built-in and the real function gave different responses to one request. */
export function* builtinDiffers({ input, reconciliation }: RenderEvidence): Iterable<Diagnostic> {
  for (const [index, { step, disagreement }] of reconciliation.trace.entries()) {
    if (disagreement === undefined) continue;
    const fields = diffFields(disagreement.fromBuiltin, disagreement.fromEndpoint, { wholeTexts: true });
    const lines = fields
      .slice(0, FIELDS_SHOWN)
      .map(({ path, before, after }) => `\n  ${path}: built-in ${shown(before)}, endpoint ${shown(after)}`);
    const more = fields.length > FIELDS_SHOWN ? `\n  and ${fields.length - FIELDS_SHOWN} more` : '';
    yield {
      code: 'builtin-differs',
      severity: 'error',
      message: `In step "${step}", the built-in ${disagreement.builtin} and the endpoint disagree:${lines.join('')}${more}`,
      fix: "The endpoint's response was used. Unless these fields are random or depend on the time, keep using the endpoint and report the difference.",
      ...input.composition.steps[index]?.locate(),
    };
  }
}

const shown = (value: Json | undefined): string => (value === undefined ? 'nothing' : JSON.stringify(value));
