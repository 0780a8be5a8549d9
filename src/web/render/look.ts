import { CircleX, TriangleAlert } from 'lucide-react';
import type { Render } from '../api/types.ts';
import { type Look, RENDER_LOOKS } from '../ui/status.tsx';
import { counted } from '../ui/words.ts';

/** A render is green only if nothing was found in it. */
export function lookOfRender({ status, diagnostics = [] }: Render): Look {
  if (status !== 'succeeded' || diagnostics.length === 0) return RENDER_LOOKS[status];
  const errors = diagnostics.filter(({ severity }) => severity === 'error').length;
  return errors > 0
    ? { label: `Rendered with ${counted(errors, 'error')}`, icon: CircleX, tone: 'bad' }
    : { label: `Rendered with ${counted(diagnostics.length, 'warning')}`, icon: TriangleAlert, tone: 'warn' };
}
