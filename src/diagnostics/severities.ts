import type { Diagnostic } from './diagnostic.ts';

export function countBySeverity(diagnostics: readonly Pick<Diagnostic, 'severity'>[]): {
  errors: number;
  warnings: number;
} {
  const errors = diagnostics.filter(({ severity }) => severity === 'error').length;
  return { errors, warnings: diagnostics.length - errors };
}
