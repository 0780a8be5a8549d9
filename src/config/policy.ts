import { own } from '../manifests/json.ts';
import { nameMatcher } from './name-matcher.ts';
import type { Config, Gate } from './schema.ts';

export type Policy = Config['policy'];

const STRICTEST_FIRST: readonly Gate[] = ['fail', 'needs-approval', 'pass'];

export function strictest(gates: readonly (Gate | undefined)[]): Gate | undefined {
  return STRICTEST_FIRST.find((gate) => gates.includes(gate));
}

/** What the policy says of this very code, if anything. */
export function gateOfCode(policy: Policy, code: string | undefined): Gate | undefined {
  return code === undefined ? undefined : own(policy?.codes, code);
}

export function gateOfWarning(policy: Policy, code: string | undefined): Gate {
  return gateOfCode(policy, code) ?? policy?.warnings ?? 'pass';
}

/** What the policy says of this very kind, if anything. Of several entries that match, the strictest counts. */
export function gateOfKind(policy: Policy, kind: string, group?: string): Gate | undefined {
  const names = group ? [kind, `${kind}.${group}`] : [kind];
  return strictest(
    Object.entries(policy?.kinds ?? {}).map(([glob, gate]) => (names.some(nameMatcher(glob)) ? gate : undefined)),
  );
}
