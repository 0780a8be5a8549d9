import { isObject, objectAt, valueAt } from '../../manifests/json.ts';
import type { Diagnostic } from '../diagnostic.ts';
import { builtinOf } from '../inspect.ts';
import { allAsked, locateResource } from '../resources.ts';
import type { RenderEvidence } from '../rule.ts';
import { IGNORED_INPUT } from './ignored-input.ts';

const OF_FUNCTION = /^(gotemplating\.fn\.crossplane\.io|krm\.kcl\.dev)\//;
const NO_LABEL = new RegExp(`${OF_FUNCTION.source}|^crossplane\\.io/(external-name|paused)$`);
const WHO_READS_WHICH =
  'A template reads gotemplating.fn.crossplane.io/ready and /composition-resource-name, and KCL reads them under krm.kcl.dev. Patches read neither.';

/** A function takes its own annotations off a resource, so one that is left at the end was not read. */
export function* ignoredAnnotation(evidence: RenderEvidence): Iterable<Diagnostic> {
  const warning = (key: string, section: string, name: string, fix: string): Diagnostic => ({
    ...IGNORED_INPUT,
    message: `The ${section.slice(0, -1)} ${name} of "${key}" has no effect.`,
    fix,
    ...locateResource(evidence, key, ['metadata', section, name]),
  });
  for (const [key, { metadata }] of allAsked(evidence)) {
    const { annotations, labels } = isObject(metadata) ? metadata : {};
    for (const name in objectAt(annotations)) {
      // One that repeats the key asks for nothing that is not so.
      if (
        OF_FUNCTION.test(name) &&
        valueAt(annotations, name) !== key &&
        evidence.reconciliation.trace.every(builtinOf)
      )
        yield warning(key, 'annotations', name, WHO_READS_WHICH);
    }
    for (const name in objectAt(labels)) {
      if (NO_LABEL.test(name) && valueAt(annotations, name) === undefined)
        yield warning(key, 'labels', name, 'Move it to metadata.annotations.');
    }
  }
}
