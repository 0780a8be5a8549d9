import type { Diagnostic } from '../diagnostics/diagnostic.ts';
import { pathMatcher } from './globs.ts';
import type { Config } from './schema.ts';

export function unsilenced(diagnostics: readonly Diagnostic[], silence: Config['silence'] = []): Diagnostic[] {
  return diagnostics.filter(
    ({ code, file = '' }) =>
      !silence.some((entry) => entry.code === code && (entry.path === undefined || pathMatcher([entry.path])(file))),
  );
}
