import type { Diagnostic } from '../diagnostics/diagnostic.ts';
import type { OpenKind } from '../repository/models/model.ts';
import { groupBy } from '../support/group-by.ts';
import { listed } from '../support/text.ts';

/** One warning that names every kind whose KCL model was made without its CRD. */
export function openModels(kinds: readonly OpenKind[]): Diagnostic[] {
  if (kinds.length === 0) return [];
  const distinct = (names: readonly string[]): string[] => [...new Set(names)].sort();
  const byVersion = [...groupBy(kinds, ({ apiVersion }) => apiVersion)].map(
    ([apiVersion, some]) => `${distinct(some.map(({ kind }) => kind)).join(', ')} (${apiVersion})`,
  );
  const guessed = distinct(kinds.filter(({ isGuessed }) => isGuessed).map(({ apiVersion }) => apiVersion));
  const guesses = guessed.length > 0 ? ` Only the import path tells the group of ${listed(guessed, Infinity)}.` : '';
  return [
    {
      code: 'missing-schemas',
      severity: 'warning',
      message:
        `These kinds are not validated and lack their defaults, since no CRD is at hand for their KCL models: ` +
        `${byVersion.sort().join('; ')}.${guesses}`,
      fix: "Run once where the project's dependencies can be downloaded, or put the CRDs in the repository.",
    },
  ];
}
