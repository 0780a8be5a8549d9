import type { ReactNode } from 'react';
import { type Query, useAddress } from './address.ts';

interface SelectFilterProps {
  parameter: string;
  /** What no choice means, such as "Any verdict". */
  label: string;
  choices: Readonly<Record<string, { readonly label: string }>>;
  /** Other parameters that change with it. */
  alsoSets?: Query;
}

/** An address can hold anything. What is not among the choices counts as no choice, as the filter then shows. */
export const chosenOf = (choices: object, value: string): string => (Object.hasOwn(choices, value) ? value : '');

export function SelectFilter({ parameter, label, choices, alsoSets }: SelectFilterProps): ReactNode {
  const address = useAddress();
  return (
    <select
      className="input"
      aria-label={`Filter by ${parameter}`}
      value={address.read(parameter)}
      onChange={({ target }) => address.set({ ...alsoSets, [parameter]: target.value })}
    >
      <option value="">{label}</option>
      {Object.entries(choices).map(([value, choice]) => (
        <option key={value} value={value}>
          {choice.label}
        </option>
      ))}
    </select>
  );
}
