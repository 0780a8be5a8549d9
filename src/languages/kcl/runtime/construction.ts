import type { Type } from '../checks/types.ts';
import { fail } from '../errors.ts';
import { conform } from './conformance.ts';
import { Dict } from './dict.ts';
import { Frame, type Slot, UNSET } from './frame.ts';
import { mergeEntry, OVER_DEFAULTS } from './merge.ts';
import { Cell, replay, type Setter, type Step } from './ordering.ts';
import type { Run } from './run.ts';
import type { Instance, SchemaPart } from './schema.ts';
import type { Value } from './values.ts';

class AttributeCell extends Cell<number> {
  /** From the last declaration that has run. */
  type: Type | undefined = undefined;
  private readonly construction: Construction;
  private readonly position: number;

  constructor(construction: Construction, position: number, setters: readonly Setter<number>[]) {
    super(setters);
    this.construction = construction;
    this.position = position;
  }

  current(): Value {
    return this.construction.values.values[this.position];
  }

  protected replay(setter: Setter<number>): Value {
    this.construction.replay(setter);
    return this.current();
  }
}

/** One schema instance while its attributes are worked out. */
export class Construction {
  readonly instance: Instance;
  readonly config: Dict;
  readonly values: Dict;
  private readonly run: Run;
  private readonly cells: readonly AttributeCell[];
  private readonly frames: readonly Frame[];
  /** A mixin's statement that was replayed does not run again, so that `list += […]` appends once. */
  private replayedInMixins: Set<Step> | undefined = undefined;

  constructor(instance: Instance, config: Dict, run: Run) {
    const { layout, setters, parts } = instance.schema;
    this.instance = instance;
    this.config = config;
    this.run = run;
    this.values = new Dict(
      layout,
      layout.keys.map(() => undefined),
    );
    this.cells = setters.map((ofAttribute, position) => new AttributeCell(this, position, ofAttribute));
    this.frames = parts.map((part) => new Frame(run, part.frame.size, undefined, this));
  }

  build(): Dict {
    const { schema, positional, keywords, at } = this.instance;
    this.forEachPart((part, frame) => {
      part.bindArguments(frame, positional, keywords, part.declaration === schema.declaration);
    });
    this.forEachPart((part, frame) => {
      for (const step of part.steps) if (!this.replayedInMixins?.has(step)) step.execute(frame);
      part.decorate(frame);
    });
    this.run.at = at;
    if (schema.declaration.node.role === 'rule') {
      for (const key of this.config.keys) if (!this.values.has(key)) this.applyConfig(key, undefined);
      return this.values;
    }
    for (const key of this.config.keys) if (!this.values.has(key)) this.addUndeclared(key);
    this.values.instance = this.instance;
    return this.values;
  }

  /** With a signature such as `[name: str]: int`, the checks run once for each key that it admitted. */
  check(): void {
    const runChecks = (): void =>
      this.forEachPart((part, frame) => {
        for (const check of part.checks) check(frame);
      });
    const { signature, frame } = this.indexSignature();
    if (signature?.keySlot === undefined) return runChecks();
    for (const key of this.config.keys) {
      if (this.cellOf(key)?.type) continue;
      frame.slots[signature.keySlot] = key;
      runChecks();
    }
  }

  /** The final value of an attribute, or UNSET if there is none of that name. */
  read(name: string): Slot {
    const cell = this.cellOf(name);
    return cell ? cell.read(this.run.target === name) : this.peek(name);
  }

  /** Its value so far. */
  peek(name: string): Slot {
    return this.values.has(name) ? this.values.get(name) : UNSET;
  }

  declare(name: string, type: Type): void {
    (this.cellOf(name) as AttributeCell).type = type;
  }

  /** Whether the config gives `name = value`, which makes the default moot. */
  isOverridden(name: string): boolean {
    const position = this.config.positionOf(name);
    return position >= 0 && this.config.operatorAt(position) === '=' && this.config.indexOf(name) === undefined;
  }

  /** Sets what the schema's own body gives an attribute. */
  assign(name: string, value: Value): void {
    const type = this.cellOf(name)?.type;
    this.values.set(name, type ? conform(value, type, this.run, name) : value, '=');
  }

  /** Ends a statement that concerns an attribute: the config has the last word after each. */
  finish(name: string): void {
    const cell = this.cellOf(name);
    if (this.config.has(name)) this.applyConfig(name, cell?.type);
    cell?.noteWrite(this.run.statement, cell.current());
  }

  replay(setter: Setter<number>): void {
    if (this.instance.schema.parts[setter.home]?.declaration.node.role === 'mixin' && !setter.root.branch) {
      (this.replayedInMixins ??= new Set()).add(setter.root);
    }
    replay(setter, this.frames[setter.home] as Frame);
  }

  private applyConfig(name: string, type: Type | undefined): void {
    const { config, values, run } = this;
    const operator = config.operatorAt(config.positionOf(name));
    run.at = this.instance.at;
    mergeEntry(
      values,
      name,
      config.get(name),
      operator,
      config.indexOf(name),
      OVER_DEFAULTS,
      run,
      config.supplierOf(name),
    );
    if (type) values.set(name, conform(values.get(name), type, run, name));
  }

  private addUndeclared(key: string): void {
    const { signature, frame } = this.indexSignature();
    if (!signature) fail(`No attribute named '${key}' in the schema '${this.instance.schema.name}'`);
    if (signature.keySlot !== undefined) frame.slots[signature.keySlot] = key;
    this.values.set(key, signature.fallback(frame), '=');
    this.applyConfig(key, signature.type);
  }

  private indexSignature(): { signature: SchemaPart['indexSignature']; frame: Frame } {
    const { parts, declaration } = this.instance.schema;
    const position = parts.findIndex((part) => part.declaration === declaration);
    return { signature: parts[position]?.indexSignature, frame: this.frames[position] as Frame };
  }

  private cellOf(name: string): AttributeCell | undefined {
    const position = this.instance.schema.layout.positionOf(name);
    return position < 0 ? undefined : this.cells[position];
  }

  private forEachPart(visit: (part: SchemaPart, frame: Frame) => void): void {
    for (const [position, part] of this.instance.schema.parts.entries()) visit(part, this.frames[position] as Frame);
  }
}
