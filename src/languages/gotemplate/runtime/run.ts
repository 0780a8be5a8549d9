import { noteAllocation, VALUE_BYTES } from '../../../support/allocations.ts';
import { UnsupportedError } from '../../../support/errors.ts';
import type { Position } from '../../../support/location.ts';
import { type Entropy, EntropySource } from '../../entropy.ts';
import { toText } from '../../go/bytes.ts';
import { GoError } from '../../go/errors.ts';
import { type CallContext, define, type GoFunction } from '../../go/function.ts';
import { quote } from '../../go/strconv-quote.ts';
import { checkStringSize } from '../../limits.ts';
import { locateLimit } from '../errors.ts';
import { type Site, type Statement, spell } from '../syntax/ast.ts';
import type { Source } from '../syntax/source.ts';
import { Frame, type Result } from './frame.ts';
import type { MissingKey } from './options.ts';
import type { Recorder } from './recorder.ts';
import type { Route } from './route.ts';

export interface RunSettings {
  readonly missingKey?: MissingKey;
  /** Every random value derives from it. */
  readonly seed: string;
  /** The fixed clock, in milliseconds since the epoch. */
  readonly now: number;
  /** Called whenever the template reads the clock or asks for a random value. */
  readonly onChance?: (() => void) | undefined;
  /** Called whenever the template lists a map in an order that Go leaves open. */
  readonly onMapOrder?: (() => void) | undefined;
  /** Gives such a list with every item in another place than in the sorted order. */
  readonly rotatesMaps?: boolean | undefined;
  /** See `CallContext`. Without it, every feature is there. */
  readonly lacks?: ((feature: string, position: Position) => boolean) | undefined;
  readonly onShortDig?: (key: string, position: Position) => void;
  readonly recorder?: Recorder | undefined;
  readonly route?: Route;
}

/** One compiled template: the main text, a `define` or a `block`. */
export interface Definition {
  readonly name: string;
  readonly body: readonly Statement[];
  /** How many different variable names it uses. */
  readonly slots: number;
  readonly execute: (frame: Frame) => unknown;
}

/** Go allows more, but this many fit in Node's stack even where each level has several blocks. */
const MAX_CALL_DEPTH = 250;
const MAX_STEPS = 10_000_000;

/** What one rendering shares between all the templates that it calls. */
export class Run implements CallContext {
  readonly source: Source;
  readonly definitions: ReadonlyMap<string, Definition>;
  readonly missingKey: MissingKey;
  readonly recorder: Recorder | undefined;
  readonly route: Route;
  /** The innermost call of a template. */
  frame: Frame | undefined;
  /** The call whose function is running. */
  call: Site | undefined;
  private readonly settings: RunSettings;
  private entropySource: EntropySource | undefined;
  private output = '';
  private depth = 0;
  private captures = 0;
  private steps = 0;

  constructor(source: Source, definitions: ReadonlyMap<string, Definition>, settings: RunSettings) {
    this.source = source;
    this.definitions = definitions;
    this.missingKey = settings.missingKey ?? 'default';
    this.settings = settings;
    this.recorder = settings.recorder;
    this.route = settings.route ?? new Map<number, number>();
  }

  /** How long the final output is so far. Nothing within an `include`, whose output is only a value. */
  get finalLength(): number | undefined {
    return this.captures === 1 ? this.output.length : undefined;
  }

  get now(): number {
    this.settings.onChance?.();
    return this.settings.now;
  }

  entropy(): Entropy {
    this.settings.onChance?.();
    this.entropySource ??= new EntropySource(this.settings.seed);
    return this.entropySource.forCall(this.call ? spell(this.call) : '');
  }

  inMapOrder<Item>(items: Item[]): Item[] {
    if (items.length < 2) return items;
    this.settings.onMapOrder?.();
    return this.settings.rotatesMaps ? [...items.slice(1), ...items.slice(0, 1)] : items;
  }

  lacks(feature: string): boolean {
    return this.settings.lacks?.(feature, this.source.positionAt(this.frame?.site?.offset ?? 0)) === true;
  }

  noteShortDig(key: string): void {
    this.settings.onShortDig?.(toText(key), this.source.positionAt(this.call?.offset ?? 0));
  }

  write(bytes: string): undefined {
    this.output += bytes;
    checkStringSize(this.output.length, bytes.length);
  }

  /** Counts a loop iteration or a template call, the only things that let a run take longer than its text is. */
  step(): void {
    noteAllocation(VALUE_BYTES);
    if (++this.steps > MAX_STEPS) {
      throw new UnsupportedError(`loops and templates run more often than Crosscheck's limit of ${MAX_STEPS} times`);
    }
  }

  /** Runs a template, adding to the output. */
  execute({ name, slots, execute }: Definition, dot: Result): void {
    this.step();
    if (++this.depth > MAX_CALL_DEPTH) {
      throw new UnsupportedError(
        `templates call each other beyond Crosscheck's limit of ${MAX_CALL_DEPTH} levels; check that ${quote(name)} stops calling itself`,
      );
    }
    const caller = this.frame;
    const frame = new Frame(this, name, slots, dot);
    this.frame = frame;
    try {
      execute(frame);
    } catch (error) {
      throw locateLimit(error, this.source, frame.site?.offset ?? 0);
    }
    this.frame = caller;
    this.depth--;
  }

  /** Runs a template, and returns what it writes. */
  capture(name: string, dot: Result): string {
    const definition = this.definitions.get(name);
    if (!definition) {
      throw new GoError(`template: no template ${quote(name)} associated with template ${quote(this.source.name)}`);
    }
    const before = this.output;
    this.output = '';
    this.captures++;
    this.execute(definition, dot ?? undefined);
    this.captures--;
    const captured = this.output;
    this.output = before;
    return captured;
  }
}

/** Helm's `include`: like the `template` action, but its output is a value that can be piped. */
export const include: GoFunction = define(['string', 'any'], (name, dot, run) => (run as Run).capture(name, dot));
