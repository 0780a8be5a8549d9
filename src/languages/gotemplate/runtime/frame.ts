import { quote } from '../../go/strconv-quote.ts';
import type { Value } from '../../go/value.ts';
import { Fault } from '../errors.ts';
import { type Site, spell } from '../syntax/ast.ts';
import type { Run } from './run.ts';

/**
 * What an expression gives. `undefined` is no value at all, as for a missing key; `null` is a nil that a map or list
 * holds. Go treats them differently: `.missing.x` is no value again, while `.null.x` is an error.
 */
export type Result = Value | undefined;

export type Expression = (frame: Frame) => Result;

/** An item that `range` took from a collection of `interface{}`. Errors name that type, not the item's own. */
export class Untyped {
  readonly value: Value;

  constructor(value: Value) {
    this.value = value;
  }
}

/** What dot and variables hold. */
export type Held = Result | Untyped;

export function resultOf(held: Held): Result {
  return held instanceof Untyped ? held.value : held;
}

const undeclared = Symbol('undeclared');

/** One call of one template. */
export class Frame {
  readonly run: Run;
  dot: Held;
  /** The node evaluated last. Go blames it for any error, even one about the call that it is an argument of. */
  site: Site | undefined;
  private readonly templateName: string;
  /** The innermost value of each variable name, by the slot that the compiler gave the name. Slot 0 is `$`. */
  private readonly variables: (Held | typeof undeclared)[];
  private readonly shadowed: { readonly slot: number; readonly held: Held | typeof undeclared }[] = [];

  constructor(run: Run, templateName: string, slots: number, dot: Result) {
    this.run = run;
    this.templateName = templateName;
    this.dot = dot;
    this.variables = [dot];
    while (this.variables.length < slots) this.variables.push(undeclared);
  }

  /** Marks a scope, to be given to `leaveScope`. */
  get scope(): number {
    return this.shadowed.length;
  }

  leaveScope(scope: number): void {
    while (this.shadowed.length > scope) {
      const outer = this.shadowed.pop();
      if (outer) this.variables[outer.slot] = outer.held;
    }
  }

  declare(slot: number, held: Held): void {
    this.shadowed.push({ slot, held: this.variables[slot] });
    this.variables[slot] = held;
  }

  read(slot: number, name: string): Held {
    const held = this.variables[slot];
    return held === undeclared ? this.fail(`undefined variable: ${name}`) : held;
  }

  assign(slot: number, name: string, held: Held): void {
    this.read(slot, name);
    this.variables[slot] = held;
  }

  fail(message: string): never {
    throw this.fault(message);
  }

  fault(message: string, cause?: Error): Fault {
    const offset = this.site?.offset ?? 0;
    const place = this.run.source.goLocationAt(offset);
    const action = this.site ? spell(this.site) : '';
    const text = `template: ${place}: executing ${quote(this.templateName)} at <${action}>: ${message}`;
    const inner = cause instanceof Fault ? cause : undefined;
    return new Fault(text, inner?.offset ?? offset, [place, ...(inner?.places ?? [])], inner?.calls);
  }
}
