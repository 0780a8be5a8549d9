import { type Json, type JsonObject, own } from '../../../manifests/json.ts';
import type { FileReader } from '../../../support/bundle.ts';
import { UnsupportedError } from '../../../support/errors.ts';
import { EntropySource } from '../../entropy.ts';
import type { SchemaDeclaration } from '../checks/packages.ts';
import type { Statement } from '../syntax/ast.ts';
import type { Place } from '../syntax/source.ts';
import { Dict, fromJson } from './dict.ts';
import { type Global, GlobalCell, type Shadows } from './globals.ts';
import { MAX_CALL_DEPTH, spend } from './limits.ts';
import { refuseUnknownDefault } from './open-schemas.ts';
import type { Setter } from './ordering.ts';
import type { Recorder } from './recorder.ts';
import type { Schema } from './schema.ts';
import type { Value } from './values.ts';

/** KCL's command-line flags of the same names. */
interface Settings {
  readonly disableNone?: boolean;
  readonly sortKeys?: boolean;
  readonly showHidden?: boolean;
  readonly strictRangeCheck?: boolean;
}

/** A key that an object from the options was asked for, and does not have. */
export interface Miss {
  readonly object: JsonObject;
  readonly key: string;
  readonly at: Place;
}

/** All that a program can learn of the world. */
export interface Environment {
  /** What `option(name)` returns. It is never changed, and only the parts that the program looks at are converted. */
  readonly options?: JsonObject;
  readonly settings?: Settings;
  /** If the program prints a variable of this name, its others are left out. They often hold a whole request. */
  readonly result?: string;
  /** What the `file` module reads. */
  readonly files?: FileReader;
  /** What `file.read_env` reads. */
  readonly variables?: Readonly<Record<string, string>>;
  /** Milliseconds since the epoch. */
  readonly now?: number;
  readonly seed?: string;
  /** Called whenever the program reads the clock or asks for a random value. */
  readonly onChance?: (() => void) | undefined;
  readonly onMiss?: ((miss: Miss) => void) | undefined;
  readonly recorder?: Recorder | undefined;
}

/** What a run needs from its compiled program. */
export interface Linkage {
  readonly globals: readonly Global[];
  /** The folder in which absolute imports resolve. */
  readonly root: string;
  schemaOf(declaration: SchemaDeclaration): Schema;
  isInMainPackage(place: Place): boolean;
}

/** The state of one evaluation. Compiled code is shared between runs and holds none. */
export class Run {
  readonly program: Linkage;
  readonly environment: Environment;
  readonly settings: Settings;
  readonly recorder: Recorder | undefined;
  /** Where the operation under way was written. */
  at: Place;
  /** The statement that began last. One that calls a lambda or builds an instance is no longer it afterwards. */
  statement: Statement | undefined = undefined;
  /** The name that the innermost assignment under way is for. */
  target = '';
  /** The innermost replay under way. */
  replaying: Setter<unknown> | undefined = undefined;
  /** What a replay from a nested scope has assigned. */
  scratch: Map<GlobalCell, Value> | undefined = undefined;
  shadows: Shadows | undefined = undefined;
  callDepth = 0;
  /** How many schema bodies, and how many `Schema {…}` expressions, are under way. */
  schemaDepth = 0;
  instantiationDepth = 0;
  readonly instances: Dict[] = [];
  /** The values of the main package's bare expressions, which merge into the output. */
  readonly emitted: Value[] = [];
  lastEmittedInstance = 0;
  /** What `manifests.yaml_stream` has put in the place of the output. */
  stream: Json[] | undefined = undefined;
  private readonly cells: GlobalCell[];
  private readonly options = new Map<string, Value>();
  private entropySource: EntropySource | undefined = undefined;

  constructor(program: Linkage, environment: Environment, start: Place) {
    this.program = program;
    this.environment = environment;
    this.settings = environment.settings ?? {};
    this.recorder = environment.recorder;
    this.at = start;
    this.cells = program.globals.map((global) => new GlobalCell(this, global));
  }

  get now(): number {
    this.environment.onChance?.();
    return this.environment.now ?? 0;
  }

  get entropy(): EntropySource {
    this.environment.onChance?.();
    return (this.entropySource ??= new EntropySource(this.environment.seed ?? ''));
  }

  /** Reports a look-up to `onMiss`, if it asks an object from the options for a key that it lacks. */
  noteLookUp(holder: Value, key: Value): void {
    if (!(holder instanceof Dict) || typeof key !== 'string' || holder.has(key)) return;
    if (holder.json) this.environment.onMiss?.({ object: holder.json, key, at: this.at });
    else refuseUnknownDefault(holder, key, this.instances);
  }

  cellOf(global: Global): GlobalCell {
    return this.cells[global.id] as GlobalCell;
  }

  schemaOf(declaration: SchemaDeclaration): Schema {
    return this.program.schemaOf(declaration);
  }

  /** Undefined if there is no such option. */
  option(name: string): Value {
    if (!this.options.has(name)) this.options.set(name, fromJson(own(this.environment.options, name)));
    return this.options.get(name);
  }

  /** Starts a call. The caller lowers `callDepth` when it returns. */
  enter(): void {
    spend(1);
    if (++this.callDepth > MAX_CALL_DEPTH) {
      throw new UnsupportedError(
        `KCL calls nest more than ${MAX_CALL_DEPTH} deep: does a lambda or schema recur endlessly?`,
      );
    }
  }

  /** Returns a function that undoes what an error leaves half done, for `runtime.catch`. */
  checkpoint(): () => void {
    const { target, replaying, shadows, callDepth, schemaDepth, instantiationDepth } = this;
    return () => Object.assign(this, { target, replaying, shadows, callDepth, schemaDepth, instantiationDepth });
  }
}
