import { locateOrigin } from '../../engine/pipeline/pipeline.ts';
import type { StepRun } from '../../engine/pipeline/trace.ts';
import { asideOf } from '../inspect.ts';
import type { Advice } from './advice.ts';

/** Why a template has an object where it expects a value, if the reason is a `dig` with no default. */
export function shortDig(run: StepRun): Advice | undefined {
  const dig = asideOf(run, 'short-dig');
  return (
    dig && {
      cause: `This "dig" gives a whole object, because it takes its last key, "${dig.key}", for the default.`,
      fix: `Add a default after the last key of "dig": write "${dig.key}" "" in place of "${dig.key}".`,
      location: locateOrigin(run.step, dig.origin),
    }
  );
}
