import { isUtf8 } from 'node:buffer';
import { type Json, objectAt } from '../../manifests/json.ts';
import type { Diagnostic } from '../diagnostic.ts';
import { isWritten } from '../doubts.ts';
import { instructionsOf } from '../instructions.ts';
import type { RenderEvidence } from '../rule.ts';

const BASE64 = /^(?:[A-Za-z\d+/]{4})*(?:[A-Za-z\d+/]{2}==|[A-Za-z\d+/]{3}=)?$/;
/** Too short for a binary key, which is the one thing that rightly decodes to no text. */
const SHORT_WORD = /^[A-Za-z\d]{1,20}$/;

/** Both functions want connection details in base64, and pass over any other value without a word. */
export function* unencodedConnectionDetail(evidence: RenderEvidence): Iterable<Diagnostic> {
  for (const instruction of instructionsOf(evidence)) {
    if (instruction.object.kind !== 'CompositeConnectionDetails') continue;
    const hasStandIns = evidence.reconciliation.trace.some(({ unmet }) => unmet);
    for (const [name, value] of Object.entries(objectAt(instruction.object, 'data') ?? {})) {
      const effect = effectOf(value);
      if (effect === undefined || (hasStandIns && typeof value === 'string' && !isWritten(evidence, value))) continue;
      yield {
        code: 'connection-detail-not-encoded',
        severity: 'warning',
        message: `The connection detail "${name}" is not ${effect}.`,
        fix: 'Encode it: with "toString | b64enc" in a template, or base64.encode(str(value)) in KCL.',
        ...instruction.locate(['data', name]),
      };
    }
  }
}

/** A value that is not there may be yet to come. */
function effectOf(value: Json): string | undefined {
  if (value === null || value === '<no value>') return undefined;
  if (typeof value !== 'string') return 'a string, so no detail of that document is published';
  const text = value.replaceAll(/[\r\n]/g, '');
  const isEncoded = BASE64.test(text) && (!SHORT_WORD.test(text) || isUtf8(Buffer.from(text, 'base64')));
  return isEncoded ? undefined : 'base64, so the Secret gets other bytes than these';
}
