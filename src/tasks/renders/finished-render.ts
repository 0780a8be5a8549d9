import type { Diagnostic } from '../../diagnostics/diagnostic.ts';
import type { RenderResult } from '../../engine/reconcile/reconcile.ts';
import type { RenderReport } from '../../render/render.ts';
import type { TaskError } from '../../sandbox/errors.ts';
import { withEdition } from '../../secrets/edition.ts';

export interface RenderOutput {
  readonly diagnostics: readonly Diagnostic[];
  readonly result?: RenderResult;
}

export interface UnmaskedOutput {
  readonly secrets: readonly string[];
  readonly result?: RenderResult;
}

/**
 * A render as it leaves the sandbox. Everything but `unmasked` is already masked, and the large parts are JSON text,
 * so that the parent only stores them.
 */
export interface FinishedRender {
  readonly subject?: RenderReport['subject'];
  readonly error?: string;
  /** A `RenderOutput`. */
  readonly output: string;
  /** A list of `StepTrace`. */
  readonly trace: string;
  /** An `UnmaskedOutput`. Absent when there is nothing to hide. */
  readonly unmasked?: string;
}

/** For a render that the sandbox stopped. */
export function failedRender({ code, message, fix }: TaskError): FinishedRender {
  const output: RenderOutput = { diagnostics: [{ code, severity: 'error', message, fix }] };
  return { error: message, output: withEdition(output), trace: '[]' };
}
