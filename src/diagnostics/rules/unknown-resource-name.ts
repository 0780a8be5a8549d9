import type { Step } from '../../engine/composition.ts';
import { locateOrigin } from '../../engine/pipeline.ts';
import { RUN, type StepRun } from '../../engine/trace.ts';
import type { KeyReference } from '../../functions/inspection.ts';
import type { Keyed, Resource } from '../../functions/protocol.ts';
import { listAt, mapValues, stringAt } from '../../manifests/json.ts';
import type { Path } from '../../support/location.ts';
import type { Diagnostic } from '../diagnostic.ts';
import { asideOf, inspected, inspectionOf, inspectorOf } from '../inspect.ts';
import { describeMistake, type KnownResources, knownResources, type MeantKey, meantKey } from '../meant-key.ts';
import type { RenderEvidence } from '../rule.ts';
import { absentIn, stepsWhere } from '../shortcut.ts';

/** A step refers to a resource by a name that is not one of the keys, so it finds nothing and reports no error. */
export function* unknownResourceName(evidence: RenderEvidence): Iterable<Diagnostic> {
  const { trace, observed, result } = evidence.reconciliation;
  const composed = mapValues(result?.resources ?? {}, (resource) => ({ resource }));
  let known: KnownResources | undefined;
  const mistakeIn = ({ name, fits }: Pick<KeyReference, 'name' | 'fits'>): MeantKey | undefined => {
    known ??= knownResources([...trace.map(({ response }) => response?.desired), { resources: composed }, observed]);
    return [...known.keys()].some(fits) ? undefined : meantKey(name, known, fits);
  };
  // Where nothing is observed, the look-ups are tried on another request, of which a summary says nothing.
  const suspects = stepsWhere(
    trace,
    (summary) => !observed?.resources || absentIn(summary).flatMap(lookUpAt).some(mistakeIn),
  );
  for (const record of trace) {
    const run = record[RUN];
    const patterns = asideOf(run, 'key-patterns')?.references() ?? [];
    for (const reference of [...patterns, ...(suspects.includes(record) ? lookUpsOf(run, composed) : [])]) {
      const { name, origin, effect } = reference;
      const meant = mistakeIn(reference);
      if (meant === undefined || isDeclared(name, evidence)) continue;
      yield {
        code: 'unknown-resource-name',
        severity: 'warning',
        message: `${describeMistake(name, meant)} ${effect}`,
        fix: `Write "${meant.key}" instead.`,
        ...locateOrigin(run.step, origin),
      };
    }
  }
}

/** With nothing observed, a look-up stops before it reaches the key, so the step is run again on what it composed. */
function lookUpsOf(run: StepRun, composed: Keyed<Resource>): KeyReference[] {
  const { request } = run;
  const inspection = request.observed?.resources
    ? inspectionOf(run)
    : inspectorOf(run)?.({ ...request, observed: { ...request.observed, resources: composed } });
  return (inspection?.absent ?? []).flatMap(({ path, origin }) =>
    lookUpAt(path).map((lookUp) => ({ ...lookUp, origin, effect: 'The look-up never finds anything.' })),
  );
}

/** The look-up of a resource by key, if that is what a path of the request is. */
function lookUpAt([, section, name, ...rest]: Path): Pick<KeyReference, 'name' | 'fits'>[] {
  const isKey = section === 'resources' && typeof name === 'string' && rest.length === 0;
  return isKey ? [{ name, fits: (key) => key === name }] : [];
}

/** Whether some step would compose a resource under this key, for another XR. */
function isDeclared(name: string, { input, reconciliation }: RenderEvidence): boolean {
  const code = inspected(reconciliation.trace).map(([, inspection]) => inspection.code);
  const declarations =
    /(?:composition-resource-name["']?\s*[:=]|setResourceNameAnnotation)\s*["']?([\w.-]+)["']?(?![\w.{$-])/g;
  const isInCode = code.some((text) => [...text.matchAll(declarations)].some(([, key]) => key === name));
  const hasTemplate = ({ input: written }: Step): boolean =>
    listAt(written, 'resources').some((resource) => stringAt(resource, 'name') === name);
  return isInCode || input.composition.steps.some(hasTemplate);
}
