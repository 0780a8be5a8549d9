import type { Render } from '../api/types.ts';
import { withQuery } from '../ui/address.ts';

export function titleOf({ subject, status }: Render): string {
  if (subject) return [subject.kind, subject.namespace, subject.name].filter(Boolean).join('/');
  return status === 'failed' ? 'No XR was rendered' : 'New render';
}

export function timelineOf(renderId: string): string {
  return withQuery('/renders/timeline', { like: renderId });
}
