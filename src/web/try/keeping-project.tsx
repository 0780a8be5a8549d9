import type { ReactNode } from 'react';
import { useMe } from '../api/lasting.ts';
import { useAddress } from '../ui/address.ts';

/** The projects that a person's render can be kept in. A token has its own, and an admin of the service needs none. */
function useChoices(): string[] {
  const person = useMe().data?.person;
  const roles = person && !person.isServiceAdmin ? Object.entries(person.roles) : [];
  return roles.flatMap(([project, role]) => (role === 'read' ? [] : [project])).sort();
}

export function useKeepingProject(): string | undefined {
  const [choices, chosen] = [useChoices(), useAddress().read('project')];
  return choices.includes(chosen) ? chosen : choices[0];
}

export function KeepingProjectChoice(): ReactNode {
  const [choices, project, address] = [useChoices(), useKeepingProject(), useAddress()];
  if (choices.length < 2) return null;
  return (
    <select
      className="input"
      aria-label="The project that keeps the render"
      value={project}
      onChange={({ target }) => address.set({ project: target.value })}
    >
      {choices.map((name) => (
        <option key={name} value={name}>
          Keep in {name}
        </option>
      ))}
    </select>
  );
}
