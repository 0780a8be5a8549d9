import type { Field } from './field.ts';

const PORT_NAME_RULES: readonly (readonly [breaks: RegExp, complaint: string])[] = [
  [/^.{16}/s, 'must be no more than 15 characters'],
  [/[^-a-z0-9]/, 'must contain only alpha-numeric characters (a-z, 0-9), and hyphens (-)'],
  [/^[^a-z]*$/, 'must contain at least one letter (a-z)'],
  [/--/, 'must not contain consecutive hyphens'],
  [/^-|-$/, 'must not begin or end with a hyphen'],
];

export function checkPortName(name: string): string[] {
  return PORT_NAME_RULES.filter(([breaks]) => breaks.test(name)).map(([, complaint]) => complaint);
}

/** A port that has to be there, as a number or as a name. A number in quotes counts as a name. */
export function port(field: Field): void {
  if (!field.required()) return;
  if (typeof field.value === 'string') field.named(checkPortName);
  else field.between(1, 65_535);
}

export function protocol(field: Field): void {
  field.oneOf('SCTP', 'TCP', 'UDP');
}
