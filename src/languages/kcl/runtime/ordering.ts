import { namesSetBy, type Statement } from '../syntax/ast.ts';
import { type Evaluate, type Frame, type Slot, UNSET } from './frame.ts';
import { isTruthy, type Value } from './values.ts';

/*
 * Top-level variables and schema attributes may be read before they are assigned. Statements run in order, but a read
 * wants the final value: unless that is known, the last statement that assigns the name is replayed there and then.
 * If that statement reads the name too, the one before it is replayed, and so on. Replayed statements run again when
 * their turn comes, so their effects can happen twice. Programs come to depend on all of this, so it is kept exactly.
 */

/** A compiled statement. */
export interface Step {
  readonly statement: Statement;
  readonly execute: Evaluate;
  readonly branch?: Sides;
}

interface Sides {
  readonly test: Evaluate;
  readonly whenTrue: readonly Step[];
  readonly whenFalse: readonly Step[];
}

/** A statement that assigns a name. `Home` tells which frame it runs in. */
export interface Setter<Home> {
  readonly statement: Statement;
  /** The statement itself, or the outermost `if` around it. */
  readonly root: Step;
  /** Which way that `if` must go to reach it. */
  readonly side: boolean;
  readonly home: Home;
}

export function forEachSetter<Home>(root: Step, home: Home, visit: (name: string, setter: Setter<Home>) => void): void {
  const search = ({ statement, branch }: Step, side?: boolean): void => {
    for (const name of namesSetBy(statement)) visit(name, { statement, root, side: side ?? true, home });
    for (const step of branch?.whenTrue ?? []) search(step, side ?? true);
    for (const step of branch?.whenFalse ?? []) search(step, side ?? false);
  };
  search(root);
}

/** Runs a setter, after whatever precedes it inside its `if`. */
export function replay(setter: Setter<unknown>, frame: Frame): void {
  const { run } = frame;
  const outer = run.replaying;
  run.replaying = setter;
  runUpTo(setter.statement, [setter.root], frame);
  run.replaying = outer;
}

function runUpTo(last: Statement, steps: readonly Step[], frame: Frame): boolean {
  return steps.some(({ statement, execute, branch }) => {
    if (branch) return runUpTo(last, stepsTaken(branch, frame), frame);
    execute(frame);
    return statement === last;
  });
}

/**
 * A replay enters only the side of the `if` that it came for, unless the condition itself runs statements. KCL 0.12.3
 * holds every `if` that it meets meanwhile to that side: an `elif`, a nested one, and even one in a lambda.
 */
export function stepsTaken({ test, whenTrue, whenFalse }: Sides, frame: Frame): readonly Step[] {
  const holds = isTruthy(test(frame));
  const { replaying, statement } = frame.run;
  if (replaying?.root.branch && replaying.side !== holds) {
    const root = replaying.root.statement;
    if (statement === root || root.at.source.isLegacy) return [];
  }
  return holds ? whenTrue : whenFalse;
}

/** What one run knows about a name that may be read out of order. */
export abstract class Cell<Home> {
  protected readonly setters: readonly Setter<Home>[];
  /** What reads return, once that is known. */
  protected settled: Slot = UNSET;
  protected wasReplayed = false;
  private replaysUnderWay = 0;
  private writes = 0;

  constructor(setters: readonly Setter<Home>[]) {
    this.setters = setters;
  }

  /** The value that the statements have left so far. */
  abstract current(): Value;
  /** Replays a setter, and returns the value that it leaves. */
  protected abstract replay(setter: Setter<Home>): Value;

  /** `isBeingAssigned` says that the read is on the right side of an assignment to this very name. */
  read(isBeingAssigned: boolean): Value {
    if (isBeingAssigned && (this.replaysUnderWay === 0 || this.setters.length <= 1)) return this.current();
    if (this.settled !== UNSET) return this.settled;
    const setter = this.setters[this.setters.length - 1 - this.replaysUnderWay];
    if (!setter) return this.current();
    this.replaysUnderWay++;
    try {
      this.settled = this.replay(setter);
      this.wasReplayed = true;
      return this.settled;
    } finally {
      this.replaysUnderWay--;
    }
  }

  /** Settles the value if nothing is left to change it. `statement` is the run's latest. */
  noteWrite(statement: Statement | undefined, value: Value): void {
    if (this.replaysUnderWay > 0) return;
    const isFinal = ++this.writes >= this.setters.length || this.isLastSetter(statement);
    if (isFinal && this.settled === UNSET) this.settled = value;
  }

  protected isLastSetter(statement: Statement | undefined): boolean {
    return this.replaysUnderWay === 0 && this.setters[this.setters.length - 1]?.statement === statement;
  }
}
