import { unsilenced } from '../config/silence.ts';
import type { Diagnostic } from '../diagnostics/diagnostic.ts';
import { findingOf } from '../diagnostics/identity.ts';
import { withExcerpt } from '../diagnostics/with-excerpt.ts';
import { maskDiagnostics } from '../secrets/diagnostics.ts';
import type { Masker } from '../secrets/masker.ts';
import { isChanged } from './changed-lines.ts';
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
    if (!distinct.has(findingOf(diagnostic))) distinct.set(findingOf(diagnostic), diagnostic);
  }
  if (distinct.size === 0) return [];

  const known = new Set(onBase.map(findingOf));
  const { bundle } = plan.head;
  const marked = [...distinct].map(
    ([finding, diagnostic]): CheckDiagnostic => ({
      ...withExcerpt(diagnostic, bundle),
      ...(known.has(finding) && { preexisting: true }),
      ...(diagnostic.severity === 'warning' && touchOf(plan, diagnostic, known.has(finding))),
    }),
  );
  return maskDiagnostics(marked, bundle, masker());
}

function touchOf(plan: Plan, { file, line }: Diagnostic, isOld: boolean): Pick<CheckDiagnostic, 'touched'> {
  const { base, head } = plan;
  if (base === undefined || file === undefined || base.bundle.get(file) === head.bundle.get(file)) return {};
  if (line !== undefined && isChanged(plan, 'head', { file, line })) return { touched: 'line' };
  return isOld ? {} : { touched: 'file' };
}
