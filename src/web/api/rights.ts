import { useMe } from './lasting.ts';

/** What the pages offer. The service decides. */
export interface Rights {
  readonly isServiceAdmin: boolean;
  readonly isAdmin: boolean;
  readonly mayApprove: boolean;
  readonly maySubmit: boolean;
}

export function useRights(_project?: string): Rights | undefined {
  const { data: me } = useMe();
  return (
    me && {
      isServiceAdmin: me.role === 'admin' && me.project === null,
      isAdmin: me.role === 'admin',
      mayApprove: ['approve', 'admin'].includes(me.role),
      maySubmit: ['submit', 'approve', 'admin'].includes(me.role),
    }
  );
}
