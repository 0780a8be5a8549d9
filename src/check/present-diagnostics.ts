import { unsilenced } from '../config/silence.ts';
import type { Diagnostic } from '../diagnostics/diagnostic.ts';
import { withExcerpt } from '../diagnostics/failure.ts';
import { maskDiagnostics } from '../secrets/diagnostics.ts';
import type { Masker } from '../secrets/masker.ts';
import type { Plan } from './plan.ts';
import type { CheckDiagnostic } from './report.ts';

export interface Findings {
  readonly diagnostics: readonly Diagnostic[];
  readonly onBase: readonly Diagnostic[];
  /** Those that say why there is no result. They come first. */
  readonly unsilenceable: readonly Diagnostic[];
}

/** Diagnostics as a report has them: each once, the old ones marked, with an excerpt, and masked. */
export function presentDiagnostics(
  plan: Plan,
  masker: () => Masker,
  { diagnostics, onBase, unsilenceable }: Findings,
): CheckDiagnostic[] {
  const distinct = new Map<string, Diagnostic>();
  for (const diagnostic of [...unsilenceable, ...unsilenced(diagnostics, plan.rules.silence)]) {
    if (!distinct.has(essenceOf(diagnostic))) distinct.set(essenceOf(diagnostic), diagnostic);
  }
  if (distinct.size === 0) return [];

  const known = new Set(onBase.map(essenceOf));
  const { bundle } = plan.head;
  const marked = [...distinct].map(
    ([essence, diagnostic]): CheckDiagnostic => ({
      ...withExcerpt(diagnostic, bundle),
      ...(known.has(essence) && { preexisting: true }),
    }),
  );
  return maskDiagnostics(marked, bundle, masker());
}

/** Leaves out positions, the ones that functions put in their messages too, because an edit nearby moves them. */
function essenceOf({ code, message }: Diagnostic): string {
  return `${code} ${message.replaceAll(/:\d+(:\d+)?\b|\bline \d+/g, '')}`;
}
