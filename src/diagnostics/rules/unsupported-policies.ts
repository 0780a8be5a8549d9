import type { LiveComposite } from '../../engine/settle/live.ts';
import { listAt, stringAt } from '../../manifests/json.ts';
import type { Diagnostic } from '../diagnostic.ts';
import { isManaged, locateResource } from '../resources.ts';

const ACTIONS = new Set(['Observe', 'Create', 'Update', 'Delete', 'LateInitialize']);

/** The API server takes any list of actions, but a provider does nothing for a resource with a set that it lacks. */
export function* unsupportedPolicies({ resources, lastPass }: LiveComposite): Iterable<Diagnostic> {
  for (const [key, resource] of resources) {
    const actions = new Set(listAt(resource.desired, 'spec', 'managementPolicies').map((action) => stringAt(action)));
    const fix = isManaged(resource) ? remedyFor(actions) : undefined;
    if (fix === undefined) continue;
    yield {
      code: 'unsupported-policies',
      severity: 'error',
      message: `Providers do not support the managementPolicies [${[...actions].sort().join(', ')}] of "${lastPass.prefix}${key}", so it is never reconciled.`,
      fix,
      ...locateResource(lastPass, key, ['spec', 'managementPolicies']),
    };
  }
}

/** Nothing for a set that crossplane-runtime 2.3 supports. The empty one pauses a resource. */
function remedyFor(actions: ReadonlySet<string>): string | undefined {
  if (actions.size === 0) return undefined;
  if (actions.has('*')) return actions.size === 1 ? undefined : 'Use "*" by itself, or list the actions without it.';
  if ([...actions].some((action) => !ACTIONS.has(action))) return `Use only ${[...ACTIONS].join(', ')}.`;
  if (!actions.has('Observe')) return 'Add Observe, which every set needs.';
  const deletesWithoutCreating = actions.has('Delete') && !actions.has('Create');
  return deletesWithoutCreating && actions.size > 2
    ? 'Add Create, remove Delete, or use [Observe, Delete].'
    : undefined;
}
