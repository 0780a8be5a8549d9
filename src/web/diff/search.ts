import type { FieldChange, ResourceChange } from '../api/types.ts';
import { fieldLines, textOf } from '../code/yaml-lines.ts';
import { includesText } from '../ui/words.ts';

/** What happens to an XR's resources, and to the XR itself. */
export interface Changes {
  readonly changes: readonly ResourceChange[];
  readonly composite: readonly FieldChange[];
}

export const hasChanges = ({ changes, composite }: Changes): boolean => changes.length + composite.length > 0;

/** The resources whose kind or key has the text, and of the others, the fields that have it. */
export function changesMatching({ changes, composite }: Changes, search: string): Changes {
  if (search === '') return { changes, composite };
  const matches = ({ path, before, after }: FieldChange): boolean =>
    [before, after].some(
      (value) =>
        value !== undefined && fieldLines(`${path}:`, value).some((line) => includesText(textOf(line), search)),
    );
  return {
    changes: changes.flatMap((change) => {
      if (includesText(`${change.kind} ${change.resource}`, search)) return change;
      const { predecessor } = change;
      const fields = (predecessor ?? change).fields.filter(matches);
      if (fields.length === 0) return [];
      return predecessor ? { ...change, predecessor: { ...predecessor, fields } } : { ...change, fields };
    }),
    composite: composite.filter(matches),
  };
}
