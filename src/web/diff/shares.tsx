import type { ReactNode } from 'react';
import type { GroupChange, GroupField, Json } from '../api/types.ts';
import { counted, visible } from '../ui/words.ts';

/* Says where a group's sample does not hold for all its XRs. */

const whose = ({ xrs, case: id }: Pick<GroupField, 'xrs' | 'case'>): string =>
  xrs === 1 ? `${id}` : `${xrs === undefined ? 'each XR' : counted(xrs, 'XR')}, such as ${id}`;

export function shareOf(change: GroupChange): string | undefined {
  const others = change.otherKeys ? `, and the same for ${counted(change.otherKeys, 'other key')}` : '';
  return change.case && `In ${whose(change)}${others}.`;
}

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
