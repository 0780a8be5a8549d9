import type { GroupChange, GroupField } from '../check/report.ts';
import type { FieldChange } from '../diff/change.ts';
import type { Json } from '../manifests/json.ts';
import { counted } from '../support/text.ts';

/* Says where a group's sample does not hold for all its XRs. */

const VALUE_WIDTH = 60;

export const whose = ({ xrs, case: id }: Pick<GroupField, 'xrs' | 'case'>): string =>
  xrs === 1 ? `${id}` : `${xrs === undefined ? 'each XR' : counted(xrs, 'XR')}, such as ${id}`;

export function shareOfChange(change: GroupChange, showsContent: boolean): string | undefined {
  if (change.case === undefined)
    return showsContent && change.shownAs ? `Shown as ${change.shownAs} has it` : undefined;
  const others = change.otherKeys ? `, and the same for ${counted(change.otherKeys, 'other key')}` : '';
  return `In ${whose(change)}${others}`;
}

export function sharesOfField(field: GroupField): string[] {
  if (field.case === undefined) return [];
  const { variants = [], moreVariants } = field;
  const sides = sidesOf(field);
  const valuesOf = (variant: FieldChange): string => sides.map((side) => brief(variant[side])).join(' → ');
  return [
    `in ${whose(field)}`,
    ...variants.map((variant) => `${valuesOf(variant)} in ${whose(variant)}`),
    ...(moreVariants ? [`and ${counted(moreVariants, 'other value')}`] : []),
  ];
}

/** The sides that tell a field's variants apart. One that every XR gains, or that every XR loses, has only one. */
function sidesOf(field: GroupField): ('before' | 'after')[] {
  const all = [field, ...(field.variants ?? [])];
  return (['before', 'after'] as const).filter((side) => all.some((variant) => variant[side] !== undefined));
}

function brief(value: Json | undefined): string {
  const text = value === undefined ? 'nothing' : JSON.stringify(value);
  return text.length > VALUE_WIDTH
    ? `${text.slice(0, VALUE_WIDTH / 2)}…${text.slice(-VALUE_WIDTH / 2)}`.toWellFormed()
    : text;
}
