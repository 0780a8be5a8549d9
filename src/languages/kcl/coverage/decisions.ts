import { remembered } from '../../../support/remembered.ts';
import { type Comparison, SAMPLES_PER_PLACE, type Test } from '../../coverage.ts';
import { Dict } from '../runtime/dict.ts';
import { LambdaValue } from '../runtime/lambda.ts';
import type { Value } from '../runtime/values.ts';
import type { Expression } from '../syntax/ast.ts';
import type { Place } from '../syntax/source.ts';
import { samplesOf, testIn } from './tests.ts';

/** What the conditions, comparisons and look-ups of one run came to. An entry is known by the place where it is written. */
export class Decisions {
  readonly outcomes = new Map<object, Set<boolean>>();
  /** The entries of the dicts that were asked for a key which the code computed. */
  readonly entriesOfTables = new Set<Place>();
  private readonly entriesRead = new Set<Place>();
  private readonly readWhole = new Set<Value>();
  private readonly lastValues = new Map<Expression, Value>();
  private readonly samples = new Map<Expression, (readonly [Test, Value, Value])[]>();

  decide(node: Expression, outcome: boolean): void {
    remembered(this.outcomes, node, () => new Set()).add(outcome);
  }

  /** The operands of an expression have always been evaluated just before it. */
  evaluated(node: Expression, value: Value): void {
    const valueOf = (operand: Expression): Value => this.lastValues.get(operand);
    this.lastValues.set(node, value);
    const tested = testIn(node);
    if (tested) {
      this.decide(node, value === true);
      this.sample(node, tested.test, valueOf(tested.operands[0]), valueOf(tested.operands[1]));
    } else if (node.kind === 'member') {
      this.read(valueOf(node.object), node.name);
    } else if (node.kind === 'index') {
      this.lookUp(node, valueOf(node.object), valueOf(node.index), node.index.kind !== 'constant');
    } else if (node.kind === 'call' && !(valueOf(node.callee) instanceof LambdaValue)) {
      for (const argument of node.arguments.positional) this.readAllOf(valueOf(argument));
    }
  }

  readAllOf(value: Value): void {
    if (typeof value === 'object') this.readWhole.add(value);
  }

  /** The entries that were read, by their keys or along with all others. */
  entriesUsed(): Set<Place> {
    const used = new Set(this.entriesRead);
    const visit = (value: Value): void => {
      if (Array.isArray(value)) value.forEach(visit);
      if (!(value instanceof Dict)) return;
      for (const [key, place] of value.places) {
        used.add(place);
        visit(value.get(key));
      }
    };
    if (this.entriesOfTables.size > 0) this.readWhole.forEach(visit);
    return used;
  }

  comparisons(): Comparison<Place>[] {
    return [...this.samples].flatMap(([{ at }, samples]) =>
      samples.flatMap((sample) => samplesOf(...sample).map(({ test, value, wanted }) => ({ at, test, value, wanted }))),
    );
  }

  private lookUp(node: Expression, table: Value, key: Value, isComputed: boolean): void {
    if (!(table instanceof Dict) || typeof key !== 'string') return;
    this.read(table, key);
    if (isComputed && this.sample(node, 'includes', key, table))
      for (const place of table.places.values()) this.entriesOfTables.add(place);
  }

  private read(holder: Value, key: string): void {
    const place = holder instanceof Dict ? holder.placeOf(key) : undefined;
    if (place) this.entriesRead.add(place);
  }

  /** Tells whether there was room for it. */
  private sample(node: Expression, test: Test, subject: Value, other: Value): boolean {
    const samples = remembered(this.samples, node, () => []);
    return samples.length < SAMPLES_PER_PLACE && samples.push([test, subject, other]) > 0;
  }
}
