import { replay } from '../../engine/settle/replay.ts';
import type { Settlement } from '../../engine/settle/settle.ts';
import { TooDeepError } from '../../engine/settle/settler.ts';
import type { Mock } from '../../engine/settle/world.ts';
import { fieldAt } from '../../functions/paths.ts';
import { FieldPathError, setField } from '../../manifests/fieldpath.ts';
import { type JsonObject, mapValues, objectAt, overlay, stringAt } from '../../manifests/json.ts';
import { InputError } from '../../support/errors.ts';
import { groupBy } from '../../support/group-by.ts';
import { type Form, formsToTry } from './forms.ts';
import { EXTERNAL_NAME, externalNamesIn, type MadeUp, madeUpIn } from './made-up.ts';

/** What other values do to a fault. `worse` means that they broke something else, so the trial says nothing. */
export type Effect = 'gone' | 'same' | 'worse';
export type Judge = (trial: Settlement) => Effect;

const MAX_TRIALS = 300;
/** Counts each resource in each reconcile, so that a large Composition gets fewer trials. */
const MAX_RESOURCES_RENDERED = 100_000;

/**
 * Finds out whether a mock is to blame for a fault, by settling the XR again with other values in place of the made-up
 * ones. That follows a value wherever it goes: through the context, the XR's status, other resources and nested XRs.
 */
export class MockExperiment {
  /** The values that have each removed a fault. Every later trial has them too. */
  substitutes: readonly MadeUp[] = [];
  /** The settlement with those values. */
  current: Settlement;
  readonly #original: Settlement;
  #trials = 0;
  #resourcesRendered = 0;

  constructor(settlement: Settlement) {
    this.#original = settlement;
    this.current = settlement;
  }

  /** Keeps some values if they remove the fault, and tells whether they did. */
  async supply(values: readonly MadeUp[], judge: Judge): Promise<boolean> {
    const trial = await this.#trial(values);
    if (trial === undefined || judge(trial) !== 'gone') return false;
    this.#keep(values, trial);
    return true;
  }

  /** Looks for a form of the made-up values that removes the fault, and keeps it for as few of them as need it. */
  async vary(hints: readonly string[], judge: Judge): Promise<boolean> {
    // External names come last, since other outputs are made from them and are the likelier cause.
    const values = lastOfEach([...this.#madeUp(), ...externalNamesIn(this.current, this.#original.setup.world)]);
    // Values that break something else when they change are tried singly, so that they do not hide the others.
    const fragile = new Set<MadeUp>();
    const tryForm = async (form: Form, group: readonly MadeUp[]): Promise<boolean> => {
      const changed = inForm(form, group);
      const trial = await this.#trial(changed);
      if (trial === undefined) return false;
      const effect = judge(trial);
      if (effect === 'gone') this.#keep(...(await this.#fewest([], changed, trial, judge)));
      if (effect !== 'worse') return effect === 'gone';
      const [only, ...others] = group;
      if (only && others.length === 0) fragile.add(only);
      for (const half of others.length === 0 ? [] : halves(group)) if (await tryForm(form, half)) return true;
      return false;
    };
    for (const form of formsToTry(hints)) {
      const groups = [values.filter((value) => !fragile.has(value)), ...[...fragile].map((value) => [value])];
      for (const group of groups) if (await tryForm(form, group)) return true;
    }
    return false;
  }

  /** The settlement with every made-up value in one form. Nothing if there is no such value. */
  withAllIn(form: Form): Promise<Settlement | undefined> {
    return this.#trial(inForm(form, this.#madeUp()));
  }

  /** The settlement with some more values. */
  withAlso(values: readonly MadeUp[]): Promise<Settlement | undefined> {
    return this.#trial(values);
  }

  #madeUp(): MadeUp[] {
    return lastOfEach([...madeUpIn(this.current, this.#original.setup.world), ...this.substitutes]);
  }

  #keep(values: readonly MadeUp[], trial: Settlement): void {
    this.substitutes = lastOfEach([...this.substitutes, ...values]);
    this.current = trial;
  }

  /** Drops the values of `group` that are not needed. `trial` has both those and `needed`, and the fault is gone. */
  async #fewest(
    needed: readonly MadeUp[],
    group: readonly MadeUp[],
    trial: Settlement,
    judge: Judge,
  ): Promise<[MadeUp[], Settlement]> {
    if (group.length === 1) return [[...group], trial];
    const [left, right] = halves(group);
    for (const half of [left, right]) {
      const smaller = await this.#trial([...needed, ...half]);
      if (smaller && judge(smaller) === 'gone') return this.#fewest(needed, half, smaller, judge);
    }
    const [ofLeft, between] = await this.#fewest([...needed, ...right], left, trial, judge);
    const [ofRight, last] = await this.#fewest([...needed, ...ofLeft], right, between, judge);
    return [[...ofLeft, ...ofRight], last];
  }

  /** Nothing if there is nothing to try, the limits are reached, or the XR cannot be settled with these values. */
  async #trial(values: readonly MadeUp[]): Promise<Settlement | undefined> {
    if (values.length === 0 || ++this.#trials > MAX_TRIALS || this.#resourcesRendered > MAX_RESOURCES_RENDERED)
      return undefined;
    const byKey = groupBy([...this.substitutes, ...values], ({ key }) => key);
    try {
      const trial = await replay(this.#original, (key, mock) => mockWith(mock, byKey.get(key) ?? []));
      for (const { input } of trial.passes) this.#resourcesRendered += input.observed.length;
      return trial;
    } catch (error) {
      if (error instanceof InputError || error instanceof TooDeepError || error instanceof FieldPathError)
        return undefined;
      throw error;
    }
  }
}

function inForm(form: Form, values: readonly MadeUp[]): MadeUp[] {
  return values.flatMap((madeUp) => {
    const value = form(madeUp);
    return value === undefined ? [] : [{ ...madeUp, value }];
  });
}

function halves<Item>(items: readonly Item[]): [Item[], Item[]] {
  return [items.slice(0, items.length >> 1), items.slice(items.length >> 1)];
}

function lastOfEach(values: readonly MadeUp[]): MadeUp[] {
  return [...new Map(values.map((value) => [JSON.stringify([value.key, value.field]), value])).values()];
}

/** Values of one resource, as a mock in the settings has them. */
export function asMock(values: readonly MadeUp[]): Mock {
  return mockIn(values.reduce(withValue, {}));
}

/** From an object that has the fields of a mock in the settings. */
export function mockIn(fields: JsonObject | undefined): Mock {
  const details = objectAt(fields, 'connectionDetails');
  return {
    status: objectAt(fields, 'status'),
    externalName: stringAt(fields, EXTERNAL_NAME) || undefined,
    connectionDetails: details && mapValues(details, (_, name) => stringAt(details, name)),
  };
}

function mockWith(mock: Mock, values: readonly MadeUp[]): Mock {
  if (values.length === 0) return mock;
  const { status = {}, externalName = mock.externalName, connectionDetails: details } = asMock(values);
  const encoded = mapValues(details ?? {}, (text) => Buffer.from(text).toString('base64'));
  return {
    status: overlay(mock.status ?? {}, status),
    externalName,
    connectionDetails: details ? { ...mock.connectionDetails, ...encoded } : mock.connectionDetails,
  };
}

/** A mock replaces a list whole, so a value within a list brings the rest of the list with it. */
function withValue(mock: JsonObject, { field, value, observed }: MadeUp): JsonObject {
  const index = field.findIndex((segment) => typeof segment === 'number');
  const list = field.slice(0, index);
  const needsList = index >= 0 && fieldAt(mock, list) === undefined;
  return setField(needsList ? setField(mock, list, fieldAt(observed, list) ?? []) : mock, field, value);
}
