import { CODES } from '../../config/codes.ts';
import { CONFIG_FILE } from '../../config/config.ts';
import type { Diagnostic } from '../../diagnostics/diagnostic.ts';
import { locate } from '../../manifests/manifest.ts';
import type { Revision } from '../../repository/revision.ts';
import { didYouMean } from '../../support/near-miss.ts';
import { inSettingsOf } from '../tests/assertions.ts';

/** A warning and no error, since such an entry hides nothing, and released settings files may have one. */
export function unknownSilencedCodes(revision: Revision): Diagnostic[] {
  return (revision.config.silence ?? []).flatMap(({ code }, index): Diagnostic[] =>
    CODES.includes(code)
      ? []
      : [
          {
            code: 'unknown-silenced-code',
            severity: 'warning',
            message: `"${code}" under silence in ${CONFIG_FILE} is not the code of a diagnostic, so it silences nothing.`,
            fix: didYouMean(code, CODES).trim() || 'Write a code as reports show it, or remove the entry.',
            ...locate(inSettingsOf(revision, ['silence', index, 'code'], {})),
          },
        ],
  );
}
