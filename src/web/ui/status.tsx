import {
  CircleAlert,
  CircleCheck,
  CircleDashed,
  CirclePause,
  CircleX,
  LoaderCircle,
  type LucideIcon,
} from 'lucide-react';
import type { ReactNode } from 'react';
import type { JobStatus, Verdict } from '../api/types.ts';

/** A state as words, an icon and a colour, so that colour is never the only signal. */
export interface Look {
  readonly label: string;
  readonly icon: LucideIcon;
  readonly tone: 'good' | 'warn' | 'bad' | 'busy' | 'plain';
}

export const RENDER_LOOKS: Readonly<Record<JobStatus, Look>> = {
  queued: { label: 'Queued', icon: CircleDashed, tone: 'plain' },
  running: { label: 'Running', icon: LoaderCircle, tone: 'busy' },
  succeeded: { label: 'Rendered', icon: CircleCheck, tone: 'good' },
  failed: { label: 'Failed', icon: CircleX, tone: 'bad' },
};

export const VERDICT_LOOKS: Readonly<Record<Verdict, Look>> = {
  passed: { label: 'Passed', icon: CircleCheck, tone: 'good' },
  'needs-approval': { label: 'Needs approval', icon: CirclePause, tone: 'warn' },
  failed: { label: 'Failed', icon: CircleX, tone: 'bad' },
};

export const COULD_NOT_RUN: Look = { label: 'Could not run', icon: CircleAlert, tone: 'bad' };

export function lookOfCheck({ status, verdict }: { status: JobStatus; verdict?: Verdict | null }): Look {
  if (verdict) return VERDICT_LOOKS[verdict];
  return status === 'failed' ? COULD_NOT_RUN : RENDER_LOOKS[status];
}

export function Status({ look, as = 'status' }: { look: Look; as?: 'status' | 'badge' }): ReactNode {
  return (
    <span className={`${as} tone-${look.tone}`}>
      <look.icon /> {look.label}
    </span>
  );
}

export function StatusIcon({ look }: { look: Look }): ReactNode {
  return <look.icon className={`toned tone-${look.tone}`} role="img" aria-label={look.label} />;
}
