import { composedTypeOf, type Step } from '../../../engine/composition.ts';
import { type Script, scriptsIn } from '../../../engine/pipeline/step-scripts.ts';
import { groupKindOf, nameOf } from '../../../manifests/kubernetes.ts';
import type { Manifest } from '../../../manifests/manifest.ts';
import { nearestCopy } from '../../../repository/nearest.ts';
import type { Revision } from '../../../repository/revision.ts';
import { XrInputs } from '../../../repository/xr-inputs.ts';
import { InputError } from '../../../support/errors.ts';

/** The text that a step's script has on the other side, where its step or its Composition may have another name. */
export function counterpartOfScript(step: Step, { name, text }: Script, own: Revision, other: Revision): string {
  const { file } = step.locate();
  const isOfStep = (found: Step): boolean => found.name === step.name;
  const home = own.documents.byRole.composition.find(
    (found) =>
      found.file === file &&
      stepsOf(found, own).some((one) => isOfStep(one) && one.locate().line === step.locate().line),
  );
  if (home === undefined) return '';
  const kindOf = ({ object }: Manifest): string => groupKindOf(composedTypeOf(object));
  const ofKind = other.documents.byRole.composition.filter((found) => kindOf(found) === kindOf(home));
  const namesakes = ofKind.filter(({ object }) => nameOf(object) === nameOf(home.object));
  const counterpart = nearestCopy(namesakes.length > 0 ? namesakes : ofKind, [file]);
  const steps = counterpart ? stepsOf(counterpart, other) : [];
  const ownNames = new Set(stepsOf(home, own).map((found) => found.name));
  const candidates = steps.some(isOfStep) ? steps.filter(isOfStep) : steps.filter((found) => !ownNames.has(found.name));
  const texts = candidates.flatMap(({ input }) => scriptsIn(input).find((found) => found.name === name)?.text ?? []);
  return texts.includes(text) ? text : (texts[0] ?? '');
}

/** With their code pasted in. */
function stepsOf(composition: Manifest, revision: Revision): readonly Step[] {
  try {
    return new XrInputs(revision, { xr: composition, composition, observed: [] }).compositionOf(composition).steps;
  } catch (error) {
    if (error instanceof InputError) return [];
    throw error;
  }
}
