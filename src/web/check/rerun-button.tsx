import { useMutation } from '@tanstack/react-query';
import { RotateCw } from 'lucide-react';
import type { ReactNode } from 'react';
import { useLocation } from 'wouter';
import { post } from '../api/client.ts';
import { isUnderWay } from '../api/lists.ts';
import { useRights } from '../api/rights.ts';
import type { Check, CheckSummary } from '../api/types.ts';
import { DialogButton } from '../ui/dialog-button.tsx';

export function RerunButton({ check }: { check: Check }): ReactNode {
  const [, navigate] = useLocation();
  const rerun = useMutation({
    mutationFn: () => post<CheckSummary>(`/checks/${check.id}/reruns?view=summary`, {}),
    onSuccess: ({ id }) => navigate(`/checks/${id}`),
  });
  if (!useRights(check.project)?.maySubmit || isUnderWay(check) || check.trigger === 'comparison') return null;
  const label = (
    <>
      <RotateCw /> Run again
    </>
  );
  return (
    <DialogButton
      label={label}
      title="Run this check again"
      deed="Run again"
      progress={rerun}
      onSubmit={() => rerun.mutateAsync()}
    >
      <p>
        {check.trigger === 'upload'
          ? "The same files are checked with today's snapshots."
          : "The commit is fetched and checked with today's base and snapshots, and the forge is told the result."}{' '}
        This check stays in the history, and approvals hold for changes that are the same.
      </p>
    </DialogButton>
  );
}
