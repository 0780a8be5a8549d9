import { composedIn } from '../../diagnostics/resources.ts';
import type { Settlement } from '../../engine/settle/settle.ts';
import { groupKindOf, nameOf } from '../../manifests/kubernetes.ts';
import { locate } from '../../manifests/manifest.ts';
import { chosenComposition } from '../cases.ts';
import type { CasePair } from '../pairing.ts';
import type { CaseReport } from '../report.ts';
import type { Side } from './run/side.ts';

/** The part of a case's report that says what the case is, and not what becomes of it. */
export type Heading = Pick<CaseReport, 'id' | 'cluster' | 'file' | 'line' | 'composition' | 'inputs' | 'withoutSchema'>;

export function headingOf(pair: CasePair, side: Side, settlement: Settlement | undefined): Heading {
  return { ...bareHeading(pair), ...inputsOf(side, settlement) };
}

export function inputsOf(
  { inputs }: Side,
  settlement: Settlement | undefined,
): Pick<Heading, 'inputs' | 'withoutSchema'> {
  const resources = settlement ? composedIn(settlement.live).map(({ resource }) => resource) : [];
  const untyped = resources.filter(({ schema, desired }) => !schema && !settlement?.live.world.typeOf(desired).builtIn);
  return {
    inputs: [...new Set([...inputs.manifests.map(({ file }) => file), ...inputs.sourceFiles])].sort(),
    withoutSchema: [...new Set(untyped.map(({ desired }) => groupKindOf(desired)))].sort(),
  };
}

/** What is known before the case has run. */
export function bareHeading({ id, cluster, either }: CasePair): Heading {
  const { file, line } = locate(either.xr);
  const composition = chosenComposition(either);
  return {
    id,
    ...(cluster && { cluster }),
    file,
    line,
    ...(composition && { composition: nameOf(composition.object) }),
    inputs: [],
    withoutSchema: [],
  };
}
