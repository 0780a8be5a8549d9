import type { Result } from '../../functions/protocol.ts';

/** A Kubernetes event that the reconciler records on the XR. */
export type Event = {
  readonly severity: 'Normal' | 'Warning';
  readonly reason: string;
  readonly message: string;
  /** Also recorded on the XR's claim, if it has one. */
  readonly reachesClaim?: true;
};

export const COMPOSE_REASON = 'ComposeResources';

export function eventOfResult(step: string, { severity, reason, message = '', target }: Result): Event {
  const common = { reason: reason || COMPOSE_REASON };
  if (severity === undefined) {
    const unknown = `Pipeline step "${step}" returned a result of unknown severity (assuming warning): ${message}`;
    return { ...common, severity: 'Warning', message: unknown };
  }
  return {
    ...common,
    severity: severity === 'SEVERITY_NORMAL' ? 'Normal' : 'Warning',
    message: `Pipeline step "${step}": ${message}`,
    ...(target === 'TARGET_COMPOSITE_AND_CLAIM' && { reachesClaim: true }),
  };
}
