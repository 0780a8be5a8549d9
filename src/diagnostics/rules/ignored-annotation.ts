import { objectAt } from '../../manifests/json.ts';
import type { Diagnostic } from '../diagnostic.ts';
import { builtinOf } from '../inspect.ts';
import { allAsked, locateResource } from '../resources.ts';
import type { RenderEvidence } from '../rule.ts';
import { IGNORED_INPUT } from './ignored-input.ts';

const OF_FUNCTION = /^(gotemplating\.fn\.crossplane\.io|krm\.kcl\.dev)\/(.*)/;
const ONLY_AS_ANNOTATION = /^crossplane\.io\/(external-name|paused)$/;

/** A function takes its own annotations off a resource, so one that is left at the end was not read. */
export function* ignoredAnnotation(evidence: RenderEvidence): Iterable<Diagnostic> {
  for (const [key, resource] of allAsked(evidence)) {
    const annotations = objectAt(resource, 'metadata', 'annotations') ?? {};
    const warning = (section: string, name: string, fix: string): Diagnostic => ({
      ...IGNORED_INPUT,
      message: `The ${section.slice(0, -1)} ${name} of "${key}" has no effect.`,
      fix,
      ...locateResource(evidence, key, ['metadata', section, name]),
    });
    for (const name in annotations) {
      const [, , setting] = OF_FUNCTION.exec(name) ?? [];
      // One that repeats the key asks for nothing that is not so.
      if (setting === undefined || annotations[name] === key || !evidence.reconciliation.trace.every(builtinOf))
        continue;
      yield warning(
        'annotations',
        name,
        'A template reads gotemplating.fn.crossplane.io/ready and /composition-resource-name, and KCL reads them under krm.kcl.dev. Patches read neither.',
      );
    }
    for (const name in objectAt(resource, 'metadata', 'labels')) {
      if ((OF_FUNCTION.test(name) || ONLY_AS_ANNOTATION.test(name)) && !Object.hasOwn(annotations, name))
        yield warning('labels', name, 'Move it to metadata.annotations.');
    }
  }
}
