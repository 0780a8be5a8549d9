import type { LiveComposite, LiveResource } from '../engine/settle/live.ts';
import { formatFieldPath } from '../manifests/fieldpath.ts';
import { type JsonObject, jsonEqual, objectAt } from '../manifests/json.ts';
import { hasPolicy } from '../providers/policies.ts';
import type { Consequence, FieldConsequence } from '../providers/site.ts';
import { consequencesOf } from '../providers/update.ts';
import { immutableChanges } from '../providers/wrapped.ts';
import { listed } from '../support/text.ts';
import type { ResourceChange } from './change.ts';

/** What a provider makes of the update of a managed resource. */
export interface ProviderOutcome {
  readonly fields: readonly FieldConsequence[];
  /** Whether Crosscheck knows too little of the kind to say what else the edit forces. */
  readonly isUncovered: boolean;
  /** Whether it was held against what the resource reports, because the provider could not update it before. */
  readonly takesControl?: boolean;
}

const REFUSED: readonly Consequence[] = ['replaces', 'replaces-unless-same'];
const REFUSAL =
  'The provider refuses the update and stops syncing this resource, so no other change reaches it either.';
const TAKES_CONTROL = 'The provider may now update the real resource, whose status.atProvider differs from the spec.';

const SENTENCES: Readonly<Record<Consequence, (fields: string) => string>> = {
  replaces: (fields) => `Changing ${fields} forces a replacement.`,
  'replaces-unless-same': (fields) =>
    `Setting ${fields} forces a replacement, unless the real resource has that value already.`,
  retargets: (fields) =>
    `Pointing ${fields} elsewhere needs a replacement. The provider keeps what it resolved before, and refuses the update if it resolves again.`,
  'may-replace': (fields) => `Changing ${fields} may force a replacement.`,
  untried: (fields) => `Whether changing ${fields} forces a replacement is not covered.`,
  kept: (fields) => `Dropping ${fields} does nothing: the provider keeps what the real resource has.`,
  'creation-only': (fields) => `${fields} counts only at creation, so the resource that exists stays as it is.`,
};

export function providerOutcomeOf(
  was: LiveResource,
  now: LiveResource,
  owners: readonly [LiveComposite, LiveComposite],
): ProviderOutcome | undefined {
  const [before, after] = [was.stored.object, now.stored.object];
  if (now.provider === undefined || !hasPolicy(after, 'Update')) return undefined;
  const differs = (field: string): boolean =>
    !jsonEqual(objectAt(before, 'spec', field), objectAt(after, 'spec', field));
  const fields: FieldConsequence[] = differs('initProvider')
    ? [{ path: ['spec', 'initProvider'], consequence: 'creation-only' }]
    : [];
  const reported = objectAt(was.seed?.object, 'status', 'atProvider');
  const takesControl = reported !== undefined && !hasPolicy(before, 'Update');
  if (!differs('forProvider') && !takesControl) return { fields, isUncovered: false };

  const { facts, wrappedEndpoint } = now.provider;
  const siblingsIn = ({ resources }: LiveComposite): JsonObject[] =>
    [...resources.values()].map(({ observed }) => observed);
  const update = {
    before,
    after,
    observed: objectAt(was.observed, 'status', 'atProvider'),
    reported,
    siblings: () => [siblingsIn(owners[0]), siblingsIn(owners[1])] as const,
  };
  const immutable = wrappedEndpoint ? immutableChanges(wrappedEndpoint, before, after) : [];
  return {
    fields: [
      ...immutable.map((path) => ({ path, consequence: 'replaces' as const })),
      ...(facts ? consequencesOf(facts, update) : []),
      ...fields,
    ],
    isUncovered: facts === undefined || facts.isPartial === true,
    takesControl,
  };
}

function pathsWith({ fields }: ProviderOutcome, ...consequences: readonly Consequence[]): string[] {
  return [
    ...new Set(
      fields.filter(({ consequence }) => consequences.includes(consequence)).map(({ path }) => formatFieldPath(path)),
    ),
  ];
}

/** An update that says what the provider does with it, and that is destructive if it needs a replacement. */
export function withOutcome(change: ResourceChange, outcome: ProviderOutcome | undefined): ResourceChange {
  if (outcome === undefined || change.action !== 'update') return change;
  const replacing = pathsWith(outcome, ...REFUSED, 'retargets');
  const sentencesOn = (consequences: readonly Consequence[]): string[] =>
    consequences.flatMap((consequence) => {
      const paths = pathsWith(outcome, consequence);
      return paths.length > 0 ? SENTENCES[consequence](listed(paths)) : [];
    });
  const refused = sentencesOn(REFUSED);
  const others = (Object.keys(SENTENCES) as Consequence[]).filter((consequence) => !REFUSED.includes(consequence));
  const sentences = [...refused, ...(refused.length > 0 ? [REFUSAL] : []), ...sentencesOn(others)];
  if (outcome.takesControl && replacing.length > 0) sentences.unshift(TAKES_CONTROL);
  const unlessSame = replacing.length > 0 && pathsWith(outcome, 'replaces', 'retargets').length === 0;
  return {
    ...change,
    ...(replacing.length > 0 && { destructive: true, replacing }),
    ...(unlessSame && { unlessSame }),
    ...(outcome.isUncovered && replacing.length === 0 && { isUncovered: true }),
    ...(sentences.length > 0 && { reason: sentences.join('\n') }),
  };
}
