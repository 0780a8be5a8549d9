import { CircleX, TriangleAlert } from 'lucide-react';
import { countBySeverity } from '../../diagnostics/severities.ts';
import type { Render } from '../api/types.ts';
import { type Look, RENDER_LOOKS } from '../ui/status.tsx';
import { counted } from '../ui/words.ts';

/** A render is green only if nothing was found in it. */
export function lookOfRender({ status, diagnostics = [], counts = countBySeverity(diagnostics) }: Render): Look {
  const { errors, warnings } = counts;
  if (status !== 'succeeded' || errors + warnings === 0) return RENDER_LOOKS[status];
  return errors > 0
    ? { label: `Rendered with ${counted(errors, 'error')}`, icon: CircleX, tone: 'bad' }
    : { label: `Rendered with ${counted(warnings, 'warning')}`, icon: TriangleAlert, tone: 'warn' };
}
