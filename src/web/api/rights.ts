import { useMe } from './lasting.ts';

/** What the pages offer. The service decides. */
export interface Rights {
  readonly isServiceAdmin: boolean;
  readonly isAdmin: boolean;
  readonly mayApprove: boolean;
  readonly maySubmit: boolean;
}

export function useRights(project?: string): Rights | undefined {
  const { data: me } = useMe();
  if (!me) return undefined;
  const isServiceAdmin = me.person?.isServiceAdmin ?? me.project === null;
  const role = (me.person && !isServiceAdmin ? me.person.roles[project ?? ''] : me.role) ?? '';
  return {
    isServiceAdmin,
    isAdmin: role === 'admin',
    mayApprove: ['approve', 'admin'].includes(role),
    maySubmit: ['submit', 'approve', 'admin'].includes(role),
  };
}
