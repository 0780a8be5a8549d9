import { UnsupportedError } from '../../../support/errors.ts';
import { Frame, type Slot, UNSET } from './frame.ts';
import { LambdaValue } from './lambda.ts';
import { Cell, replay, type Setter } from './ordering.ts';
import type { Run } from './run.ts';
import type { Value } from './values.ts';

/** A top-level statement has a frame to itself, of this size. */
export interface FrameSize {
  readonly size: number;
}

/** A top-level variable of a compiled program. */
export interface Global {
  readonly name: string;
  readonly id: number;
  readonly setters: Setter<FrameSize>[];
}

/** A top-level variable during one run. */
export class GlobalCell extends Cell<FrameSize> {
  value: Value = undefined;
  private readonly run: Run;
  private readonly name: string;

  constructor(run: Run, { name, setters }: Global) {
    super(setters);
    this.run = run;
    this.name = name;
  }

  current(): Value {
    return this.value;
  }

  /** Inside a dict, a loop or a lambda (`isNested`), what a replay assigns lasts only until the replay ends. */
  load(isNested: boolean): Value {
    const { run } = this;
    const { scratch } = run;
    if (scratch?.has(this)) return scratch.get(this);
    if (scratch || !isNested || this.settled !== UNSET) return this.read(run.target === this.name);
    run.scratch = new Map();
    try {
      return this.read(run.target === this.name);
    } finally {
      run.scratch = undefined;
    }
  }

  /** `isUpdate` says that the new value was worked out from the old, in which case later reads see it at once. */
  store(value: Value, isUpdate: boolean): void {
    const { scratch, statement } = this.run;
    const isVisible = !scratch || scratch.has(this);
    if (scratch) {
      scratch.set(this, value);
    } else {
      this.value = value;
      this.noteWrite(statement, value);
    }
    if (isUpdate && isVisible && (!this.wasReplayed || this.isLastSetter(statement))) this.settled = value;
  }

  protected replay(setter: Setter<FrameSize>): Value {
    replay(setter, new Frame(this.run, setter.home.size));
    const { scratch } = this.run;
    const value = scratch?.has(this) ? scratch.get(this) : this.value;
    // KCL 0.12.3 lets such a lambda capture its first caller's variables, which may then hide its own parameters.
    if (
      setter.statement.at.source.isLegacy &&
      value instanceof LambdaValue &&
      this.run.callDepth > this.run.schemaDepth
    ) {
      throw new UnsupportedError(
        `with this release of KCL, a lambda that another calls must be defined before the first call: move '${this.name}' up`,
      );
    }
    return value;
  }
}

/**
 * KCL looks a name up through the callers' scopes before it reaches the top level. So inside a lambda or a schema, a
 * caller's local variable, or an earlier key of the dict that holds the call, hides a top-level variable of its name.
 */
export interface Shadows {
  readonly hidden: readonly { readonly global: Global; readonly slot: number }[];
  readonly frame: Frame;
  readonly outer: Shadows | undefined;
}

export function findShadow(innermost: Shadows | undefined, global: Global): Slot {
  for (let shadows = innermost; shadows; shadows = shadows.outer) {
    for (const local of shadows.hidden) {
      const value = local.global === global ? shadows.frame.slots[local.slot] : UNSET;
      if (value !== UNSET) return value;
    }
  }
  return UNSET;
}
