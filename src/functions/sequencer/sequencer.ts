import { own } from '../../manifests/json.ts';
import type { Path } from '../../support/location.ts';
import { asComposed } from '../composed.ts';
import { Fatal } from '../fatal.ts';
import type { Delay, KeyReference } from '../inspection.ts';
import { type KeyMatcher, keyMatcher, lenient } from '../key-pattern.ts';
import type { Keyed, Resource, RunFunctionRequest, State } from '../protocol.ts';
import { quoteText } from '../quote.ts';
import { stateOf } from '../response.ts';
import type { Input } from './input.ts';
import { isUsage, usageOf } from './usage.ts';

/** One item of a rule's sequence. */
export interface Stage {
  readonly pattern: string;
  readonly path: Path;
}

type Obstacle = Omit<Delay, 'keys'> & { readonly reason: string };

/** The desired state while rules are applied to it. Each rule sees what those before it held back. */
export class Sequencer {
  readonly delays: Delay[] = [];
  readonly #input: Input;
  readonly #observed: Keyed<Resource>;
  readonly #desired: Map<string, Resource>;
  readonly #usages = new Map<string, Resource>();
  #composite: Resource | undefined;

  constructor({ observed, desired }: RunFunctionRequest, input: Input) {
    this.#input = input;
    this.#observed = observed?.resources ?? {};
    this.#desired = new Map(Object.entries(desired?.resources ?? {}));
    this.#composite = desired?.composite;
  }

  get desired(): State {
    const resources = [...this.#desired, ...this.#usages].map(
      ([key, composed]) => [key, asComposed(composed, composed.ready)] as const,
    );
    return stateOf(this.#composite, Object.fromEntries(resources));
  }

  /** Holds back what does not exist yet until every stage before it is ready, and says what it waits for. */
  orderCreation(stages: readonly Stage[], report: (message: string) => void): void {
    for (const [index, stage] of stages.entries()) {
      if (own(this.#observed, stage.pattern)) continue;
      const obstacle = this.#firstObstacle(stages.slice(0, index), stage);
      if (obstacle === undefined) continue;
      const { reason, ...awaited } = obstacle;
      report(`Delaying creation of resource(s) matching ${quoteText(stage.pattern)} because ${reason}`);
      this.delays.push({ ...awaited, keys: this.#holdBack(matcherOf(stage)) });
    }
  }

  /** Adds a Usage for each pair of existing resources in neighbouring stages. */
  orderDeletion(stages: readonly Stage[]): void {
    const failure = 'cannot generate usages for sequence: ';
    for (const [index, stage] of stages.entries()) {
      const previous = stages[index - 1];
      if (!previous) continue;
      const isUser = matcherOf(stage, failure);
      const usedKeys = this.#desiredKeys(matcherOf(previous, failure));
      for (const [userKey, { resource: user = {} }] of Object.entries(this.#observed)) {
        if (!isUser(userKey) || isUsage(user, this.#input)) continue;
        for (const usedKey of usedKeys) {
          const used = own(this.#observed, usedKey);
          if (!used) continue;
          const resource = usageOf(used.resource ?? {}, user, this.#input);
          this.#usages.set(`${userKey}-${usedKey}-usage`, { resource, ready: 'READY_TRUE' });
        }
      }
    }
  }

  #firstObstacle(earlier: readonly Stage[], waiting: Stage): Obstacle | undefined {
    for (const stage of earlier) {
      const fits = matcherOf(stage);
      const keys = this.#desiredKeys(fits);
      matcherOf(waiting); // A bad pattern fails even when it has nothing to wait for.
      const unready = keys.filter((key) => this.#desired.get(key)?.ready !== 'READY_TRUE');
      if (keys.length > 0 && unready.length === 0) continue;
      const { pattern, path } = stage;
      const state =
        keys.length === 0
          ? 'does not exist yet'
          : `is not fully ready (${keys.length - unready.length} of ${keys.length})`;
      return { pattern, origin: { path }, unready, fits, reason: `${quoteText(pattern)} ${state}` };
    }
    return undefined;
  }

  /** Returns the keys that it leaves out. */
  #holdBack(matches: KeyMatcher): string[] {
    const keys = this.#desiredKeys(matches).filter((key) => !own(this.#observed, key));
    for (const key of keys) {
      this.#desired.delete(key);
      if (this.#input.resetCompositeReadiness) this.#resetReadiness();
    }
    return keys;
  }

  #resetReadiness(): void {
    if (!this.#composite) {
      const message =
        'function-sequencer crashes on resetCompositeReadiness when no earlier step desires the composite';
      throw new Fatal(message, { path: ['resetCompositeReadiness'] });
    }
    this.#composite = { ...this.#composite, ready: 'READY_FALSE' };
  }

  #desiredKeys(matches: KeyMatcher): string[] {
    return [...this.#desired.keys()].filter(matches);
  }
}

export function referenceOf(stage: Stage): KeyReference {
  const effect = 'It is never sequenced, and whatever follows it in the rule is never created.';
  return { name: stage.pattern, origin: { path: stage.path }, fits: lenient(() => matcherOf(stage)), effect };
}

/** A pattern must match the whole key, unless it anchors either end itself. */
function matcherOf({ pattern, path }: Stage, failurePrefix = ''): KeyMatcher {
  const anchored = pattern.startsWith('^') || pattern.endsWith('$') ? pattern : `^${pattern}$`;
  return keyMatcher(anchored, `${failurePrefix}cannot compile regex ${pattern}`, path);
}
