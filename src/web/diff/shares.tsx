import type { ReactNode } from 'react';
import { whose } from '../../reports/check-shares.ts';
import type { GroupField, Json } from '../api/types.ts';
import { counted, visible } from '../ui/words.ts';

/* Says where a group's sample does not hold for all its XRs. */

export function FieldShares({ fields }: { fields: readonly GroupField[] }): ReactNode {
  return fields.map(
    (field) =>
      field.case !== undefined && (
        <table key={field.path} className="shares">
          <caption>
            <code>{visible(field.path)}</code> is not the same for all XRs
            {field.moreVariants && `, and has ${counted(field.moreVariants, 'more value')}`}
          </caption>
          <tbody>
            {[field, ...(field.variants ?? [])].map((variant) => (
              <tr key={variant.case}>
                <td>
                  <Value value={variant.before} /> → <Value value={variant.after} />
                </td>
                <td>{visible(whose(variant))}</td>
              </tr>
            ))}
          </tbody>
        </table>
      ),
  );
}

function Value({ value }: { value: Json | undefined }): ReactNode {
  return value === undefined ? 'nothing' : <code>{visible(JSON.stringify(value))}</code>;
}
