import { conditionsOf } from '../../../engine/conditions.ts';
import { keyOf } from '../../../engine/crossplane.ts';
import { ObjectIndex } from '../../../engine/reconcile/object-store.ts';
import type { ResourceSelector } from '../../../functions/protocol.ts';
import { type JsonObject, jsonEqual, objectAt, overlay, without } from '../../../manifests/json.ts';
import { apiVersionOf, kindOf, nameOf } from '../../../manifests/kubernetes.ts';
import type { Manifest } from '../../../manifests/manifest.ts';
import { type Case, chosenComposition } from '../../cases.ts';
import type { Plan } from '../../plan.ts';
import type { Fixture } from '../../tests/fixtures.ts';
import { isKnown } from './missing-inputs.ts';

/**
 * What the composition tests of a case's Composition say of the world around it. Both sides get the same, so that an
 * edit to a test does not show as a changed resource.
 */
export class TestMocks {
  readonly context: JsonObject;
  readonly #plan: Plan;
  /** Those of the case's own XR first, and the head's before the base's. */
  readonly #tests: readonly Fixture[];

  constructor(plan: Plan, cases: readonly Case[]) {
    const names = new Set(cases.map((found) => nameOf(chosenComposition(found)?.object ?? {})));
    const { head, base } = plan.fixtures;
    const tests = [...head.tests, ...base.tests].filter(({ composition }) => names.has(nameOf(composition.object)));
    const isOwn = (test: Fixture): boolean => cases.some(({ xr }) => jsonEqual(xr.object, test.xr.object));
    this.#plan = plan;
    this.#tests = [...tests.filter(isOwn), ...tests.filter((test) => !isOwn(test))];
    this.context = this.#tests.find(({ context }) => Object.keys(context).length > 0)?.context ?? {};
  }

  /** What tests observe of a resource, leaving aside the states in which it is not ready. */
  statusOf(key: string, resource: JsonObject): JsonObject | undefined {
    const statuses = this.#tests
      .flatMap(({ observed }) => observed.map(({ object }) => object))
      .filter(
        (seen) =>
          keyOf(seen) === key && apiVersionOf(seen) === apiVersionOf(resource) && kindOf(seen) === kindOf(resource),
      )
      .filter((seen) => !conditionsOf(seen).some(({ type, status }) => type === 'Ready' && status !== 'True'))
      .map((seen) => without(objectAt(seen, 'status') ?? {}, 'conditions'))
      .filter((status) => Object.keys(status).length > 0);
    return statuses.length > 0 ? statuses.reduceRight((lower, upper) => overlay(lower, upper)) : undefined;
  }

  /** The extra resources of the first test that has a match, unless the repository says what the selector finds. */
  select(selector: ResourceSelector): readonly Manifest[] {
    const matches = this.#tests
      .map(({ extra }) => new ObjectIndex(extra, ({ object }) => object).matching(selector))
      .find((found) => found.length > 0);
    return matches && !isKnown(selector, this.#plan) ? matches : [];
  }
}
