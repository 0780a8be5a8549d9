import {
  COMPOSITION_NAME_LABEL,
  compositionIn,
  REVISION_TYPE,
  type RevisionPin,
  revisionNameOf,
} from '../../../engine/revision-pin.ts';
import type { ResourceSelector } from '../../../functions/protocol.ts';
import { valueAt } from '../../../manifests/json.ts';
import { hasLabels, nameOf } from '../../../manifests/kubernetes.ts';
import type { Manifest } from '../../../manifests/manifest.ts';
import type { Revision } from '../../../repository/revision.ts';
import type { XrInputs } from '../../../repository/xr-inputs.ts';

/** The CompositionRevisions of a check. They never change, so one that either side has serves both. */
export class KnownRevisions {
  readonly #inputs: XrInputs;
  readonly #sides: readonly Revision[];

  constructor(inputs: XrInputs, sides: readonly Revision[]) {
    this.#inputs = inputs;
    this.#sides = sides;
  }

  /** The revision that a pin leads to, as a Composition. `recent` has the Composition's versions in git, newest first. */
  find(pin: RevisionPin, recent: readonly [Manifest, ...Manifest[]]): Manifest | undefined {
    if (pin.kind === 'newest') return recent[0];
    if (pin.kind === 'manual') {
      if (pin.name === '') return undefined;
      const [supplied] = this.#matching({ ...REVISION_TYPE, matchName: pin.name });
      return supplied ? compositionIn(supplied) : recent.find(({ object }) => revisionNameOf(object) === pin.name);
    }
    const labelled = recent.find(({ object }) => hasLabels(object, pin.labels));
    if (labelled) return labelled;
    const labels = { [COMPOSITION_NAME_LABEL]: nameOf(recent[0].object) };
    const numberOf = ({ object }: Manifest): number => Number(valueAt(object, 'spec', 'revision'));
    const [last] = this.#matching({ ...REVISION_TYPE, matchLabels: { labels } })
      .filter(({ object }) => hasLabels(object, pin.labels))
      .sort((left, right) => numberOf(right) - numberOf(left));
    return last && compositionIn(last);
  }

  #matching(selector: ResourceSelector): Manifest[] {
    return [...this.#inputs.select(selector), ...this.#sides.flatMap(({ resources }) => resources.matching(selector))];
  }
}
