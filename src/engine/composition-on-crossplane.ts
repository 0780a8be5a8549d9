import { walk } from '../functions/paths.ts';
import { objectAt, valueAt, without } from '../manifests/json.ts';
import { locate } from '../manifests/manifest.ts';
import { InputError } from '../support/errors.ts';
import type { Path } from '../support/location.ts';
import { type Composition, readComposition } from './composition.ts';
import { CROSSPLANE_1_18, CROSSPLANE_2, type CrossplaneRange } from './crossplane-version.ts';

/**
 * A Composition as the given releases of Crossplane take it, without the fields that their API does not have. Throws an
 * `InputError` if they refuse it. Where nothing tells the release, it is one that runs the Composition as it is written.
 */
export function onCrossplane(composition: Composition, crossplane: CrossplaneRange | undefined): Composition {
  if (crossplane === undefined) return composition;
  const { manifest, legacy, name } = composition;
  const refuse = (path: Path, problem: string): never => {
    const message = `Composition "${name}": according to ${crossplane.shownBy}, the cluster runs ${problem}`;
    throw new InputError('invalid-composition', message, locate(manifest, path));
  };
  if (legacy && crossplane.from >= CROSSPLANE_2) {
    refuse(
      ['spec', 'resources'],
      'Crossplane 2, which has no mode Resources. It refuses such a Composition, and no longer reconciles the XRs of one that is ' +
        'already there. Convert it with "crossplane beta convert pipeline-composition" of the v1.20 CLI',
    );
  }
  if (crossplane.from < CROSSPLANE_1_18) return withoutRequirements({ ...composition, crossplane });

  const spec = objectAt(manifest.object, 'spec') ?? {};
  for (const [path, value] of legacy ? walk(without(spec, 'environment'), ['spec']) : []) {
    if (
      path.length === 6 &&
      path[3] === 'patches' &&
      path[5] === 'type' &&
      typeof value === 'string' &&
      value.includes('Environment')
    )
      refuse(
        path,
        `Crossplane 1.18 or later, which refuses the patch type ${value}. Convert the Composition to a pipeline`,
      );
  }
  const { steps } =
    valueAt(spec, 'environment') == null
      ? composition
      : readComposition({ ...manifest, object: { ...manifest.object, spec: without(spec, 'environment') } });
  return withoutRequirements({ ...composition, steps, crossplane });
}

/** A step's own `requirements` came with Crossplane 2. */
function withoutRequirements(composition: Composition): Composition {
  if ((composition.crossplane?.below ?? Infinity) > CROSSPLANE_2) return composition;
  return {
    ...composition,
    steps: composition.steps.map((step) => ({ ...step, requiredResources: {}, requiredSchemas: {} })),
  };
}
