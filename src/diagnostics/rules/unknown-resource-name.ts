import { locateOrigin } from '../../engine/pipeline/pipeline.ts';
import { RUN, type StepRun } from '../../engine/pipeline/trace.ts';
import type { KeyReference } from '../../functions/inspection.ts';
import type { Keyed, Resource } from '../../functions/protocol.ts';
import { listAt, mapValues, stringAt } from '../../manifests/json.ts';
import type { Path } from '../../support/location.ts';
import type { Diagnostic } from '../diagnostic.ts';
import { asideOf, inspected, inspectionOf, inspectorOf } from '../inspect.ts';
import { describeMistake, KnownResources, type MeantKey } from '../meant-key.ts';
import type { RenderEvidence } from '../rule.ts';
import { absentIn, stepsWhere } from '../shortcut.ts';

/** Only a pattern has `fits`. */
type Reference = Omit<KeyReference, 'fits'> & Partial<Pick<KeyReference, 'fits'>>;

/** A step refers to a resource by a name that is not one of the keys, so it finds nothing and reports no error. */
export function* unknownResourceName(evidence: RenderEvidence): Iterable<Diagnostic> {
  const { trace, observed, result } = evidence.reconciliation;
  const composed = mapValues(result?.resources ?? {}, (resource) => ({ resource }));
  let declared: ReadonlySet<string> | undefined;
  let known: KnownResources | undefined;
  const mistakeIn = ({ name, fits }: Pick<Reference, 'name' | 'fits'>): MeantKey | undefined => {
    known ??= new KnownResources([
      ...trace.map(({ response }) => response?.desired),
      { resources: composed },
      observed,
    ]);
    return known.has(name, fits) ? undefined : known.meantKey(name, fits);
  };
  // Where nothing is observed, the look-ups are tried on another request, of which a summary says nothing.
  const suspects = stepsWhere(
    trace,
    (summary) => !observed?.resources || absentIn(summary).flatMap(lookUpAt).some(mistakeIn),
    // A patch reads only the resource that it belongs to.
    () => false,
  );
  for (const record of trace) {
    const run = record[RUN];
    const patterns = asideOf(run, 'key-patterns')?.references() ?? [];
    for (const reference of [...patterns, ...(suspects.includes(record) ? lookUpsOf(run, composed) : [])]) {
      const { name, origin, effect } = reference;
      const meant = mistakeIn(reference);
      if (meant === undefined) continue;
      declared ??= declaredKeys(evidence);
      if (declared.has(name)) continue;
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
function lookUpsOf(run: StepRun, composed: Keyed<Resource>): Reference[] {
  const { request } = run;
  const inspection = request.observed?.resources
    ? inspectionOf(run)
    : inspectorOf(run)?.({ ...request, observed: { ...request.observed, resources: composed } });
  return (inspection?.absent ?? []).flatMap(({ path, origin }) =>
    lookUpAt(path).map((lookUp) => ({ ...lookUp, origin, effect: 'The look-up never finds anything.' })),
  );
}

/** The look-up of a resource by key, if that is what a path of the request is. */
function lookUpAt([, section, name, ...rest]: Path): { name: string }[] {
  const isKey = section === 'resources' && typeof name === 'string' && rest.length === 0;
  return isKey ? [{ name }] : [];
}

/** The keys under which some step would compose a resource, for another XR. */
function declaredKeys({ input, reconciliation }: RenderEvidence): Set<string> {
  const code = inspected(reconciliation.trace).map(([, inspection]) => inspection.code);
  const declarations =
    /(?:composition-resource-name["']?\s*[:=]|setResourceNameAnnotation)\s*["']?([\w.-]+)["']?(?![\w.{$-])/g;
  const inCode = code.flatMap((text) => [...text.matchAll(declarations)].map(([, key = '']) => key));
  const templates = input.composition.steps.flatMap((step) => listAt(step.input, 'resources'));
  return new Set([...inCode, ...templates.map((resource) => stringAt(resource, 'name'))]);
}
