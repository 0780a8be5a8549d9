import { remembered } from '../../../support/remembered.ts';
import { type Comparison, SAMPLES_PER_PLACE } from '../../coverage.ts';
import { isEmpty } from '../../go/truth.ts';
import { StringMap, type Value } from '../../go/value.ts';
import type { Call } from '../compiler/calls.ts';
import { isLiteral, type Site } from '../syntax/ast.ts';
import { lookUpsBy, sampleOfLookUp, samplesOf, TESTS } from './tests.ts';
import { type TableUse, WatchedTable } from './watched-table.ts';

/** What the conditions, comparisons and look-ups of one rendering came to. */
export class Decisions {
  /** By a condition's pipeline, an operand of `and` or `or`, or the name of a function where it is called. */
  readonly outcomes = new Map<Site, Set<boolean>>();
  /** By the name `dict` where it is called. */
  readonly tables = new Map<Site, TableUse>();
  /** They are put into words only when asked for, which most inspections never do. */
  private readonly samples = new Map<Site, (() => Omit<Comparison<never>, 'at'>[])[]>();

  decide(site: Site, outcome: boolean): void {
    remembered(this.outcomes, site, () => new Set()).add(outcome);
  }

  /** Gives the result to go on with. */
  called({ identifier, written }: Call, given: readonly Value[], result: Value): Value {
    if (identifier === undefined) return result;
    const { name } = identifier;
    if (name === 'dict' && result instanceof StringMap) {
      const unused = (): TableUse => ({ keys: new Set(), isLookedUp: false, isReadWhole: false });
      return new WatchedTable(result, remembered(this.tables, identifier, unused));
    }
    if (name === 'default') this.decide(identifier, isEmpty(given[1] ?? null));
    if (name === 'ternary') this.decide(identifier, given[2] === true);
    const test = TESTS.get(name)?.test;
    if (test) {
      this.decide(identifier, result === true);
      this.sample(identifier, () => samplesOf(test, given));
    }
    for (const lookUp of lookUpsBy(name, given)) {
      const key = written[lookUp.argument]?.operand;
      if (key && isLiteral(key)) continue;
      if (lookUp.map instanceof WatchedTable) lookUp.map.use.isLookedUp = true;
      this.sample(identifier, () => [sampleOfLookUp(lookUp)]);
    }
    return result;
  }

  comparisons(lineAt: (offset: number) => number): Comparison<number>[] {
    return [...this.samples].flatMap(([{ offset }, samples]) =>
      samples.flatMap((sample) =>
        sample().map(({ test, value, wanted }) => ({ at: lineAt(offset), test, value, wanted })),
      ),
    );
  }

  private sample(site: Site, sample: () => Omit<Comparison<never>, 'at'>[]): void {
    const samples = remembered(this.samples, site, () => []);
    if (samples.length < SAMPLES_PER_PLACE) samples.push(sample);
  }
}
