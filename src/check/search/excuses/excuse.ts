import { FAILS } from '../effects.ts';
import type { Trial, Trials } from '../trial.ts';
import type { Shape } from '../xrs/shape.ts';
import { failsOnMadeUpText } from './made-up-text.ts';
import { failsOnMadeUpWorld } from './made-up-world.ts';

/** What a failure is due to, if that was made up: free `text` in the XR, or the `world` of outputs and stand-ins. */
export async function excuseFor(
  trials: Trials,
  shape: Shape,
  trial: Trial,
  failure: string,
): Promise<'text' | 'world' | undefined> {
  // What an XRD refuses is refused whoever wrote it.
  if (failure.startsWith(`${FAILS}invalid-xr`)) return undefined;
  if (await failsOnMadeUpText(trials, shape, trial, failure)) return 'text';
  return (await failsOnMadeUpWorld(trials, trial)) ? 'world' : undefined;
}
