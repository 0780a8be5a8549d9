import type { SchemaDeclaration } from '../checks/packages.ts';
import type { Type } from '../checks/types.ts';
import { fail } from '../errors.ts';
import type { Attribute } from '../syntax/ast.ts';
import type { Place } from '../syntax/source.ts';
import { Construction } from './construction.ts';
import { Dict, Layout } from './dict.ts';
import type { Evaluate, Frame } from './frame.ts';
import type { FrameSize } from './globals.ts';
import { spend } from './limits.ts';
import { forEachSetter, type Setter, type Step } from './ordering.ts';
import type { Run } from './run.ts';
import { Callable, type Keywords, type Value } from './values.ts';

/** The compiled body of one schema, mixin or rule, without what it inherits. */
export interface SchemaPart {
  readonly declaration: SchemaDeclaration;
  readonly frame: FrameSize;
  readonly bindArguments: (frame: Frame, positional: readonly Value[], keywords: Keywords, checks: boolean) => void;
  readonly steps: readonly Step[];
  readonly decorate: Evaluate<void>;
  readonly checks: readonly Evaluate<void>[];
  readonly indexSignature?: {
    readonly type: Type;
    readonly fallback: Evaluate;
    /** Where the default and the checks find the key, if the signature names it. */
    readonly keySlot: number | undefined;
  };
}

/** What makes a dict a schema instance, and lets it be worked out again. */
export interface Instance {
  readonly schema: Schema;
  /** The keys that were given. The others follow from defaults. */
  readonly configured: readonly string[];
  readonly positional: readonly Value[];
  readonly keywords: Keywords;
  readonly at: Place;
}

export class Schema extends Callable {
  readonly declaration: SchemaDeclaration;
  readonly name: string;
  /** In the order in which they run. */
  readonly parts: readonly SchemaPart[];
  /** Every name that a part assigns, and for each the statements that do, with the position of their part. */
  readonly layout: Layout;
  readonly setters: readonly (readonly Setter<number>[])[];
  /** Whether some required attribute has no default. */
  readonly needsConfig: boolean;
  private readonly attributes = new Map<string, Attribute>();
  private readonly required: readonly string[];

  constructor(declaration: SchemaDeclaration, parts: readonly SchemaPart[]) {
    super((positional, keywords, run) => this.instantiate(new Dict(), positional, keywords, run), 'type');
    this.declaration = declaration;
    this.name = declaration.node.name;
    this.parts = parts;
    const setters = new Map<string, Setter<number>[]>();
    for (const [home, part] of parts.entries()) {
      for (const step of part.steps) {
        if (step.statement.kind === 'attribute') this.attributes.set(step.statement.name, step.statement);
        forEachSetter(step, home, (name, setter) => setters.set(name, [...(setters.get(name) ?? []), setter]));
      }
    }
    this.layout = new Layout([...setters.keys()]);
    this.setters = [...setters.values()];
    const required = [...this.attributes.values()].filter((attribute) => !attribute.optional);
    this.required = required.map((attribute) => attribute.name);
    this.needsConfig = required.some((attribute) => !attribute.value);
  }

  instantiate(config: Dict, positional: readonly Value[], keywords: Keywords, run: Run): Dict {
    const instance = { schema: this, configured: [...config.keys], positional, keywords, at: run.at };
    run.enter();
    run.schemaDepth++;
    spend(this.setters.length);
    const construction = new Construction(instance, config, run);
    const values = construction.build();
    // An instance inside another may be completed by what merges into it, so only the outermost is held to this.
    if (run.schemaDepth === 1 && run.instantiationDepth <= 1) checkRequired(values, run);
    construction.check();
    run.instances.push(values);
    run.schemaDepth--;
    run.callDepth--;
    run.at = instance.at;
    return values;
  }

  /** Works an instance out again from the current values of its configured keys. */
  rebuild(values: Dict, { configured, positional, keywords }: Instance, run: Run): Dict {
    const config = new Dict();
    for (const key of configured) if (values.has(key)) config.set(key, values.get(key), '=');
    if (run.recorder) for (const key of config.keys) config.supply(key, values.supplierOf(key));
    return this.instantiate(config, positional, keywords, run);
  }

  /** A key that keeps a dict from being taken for this schema. */
  unknownKey(config: Dict): string | undefined {
    if (this.parts.some((part) => part.indexSignature)) return undefined;
    return config.keys.find((key) => !this.attributes.has(key) && !key.startsWith('_'));
  }

  missingAttribute(values: Dict): string | undefined {
    return this.required.find((name) => values.get(name) == null);
  }

  /** `Schema.instances()`: those made so far, of this schema or of one that inherits from it. */
  instances(inEveryPackage: boolean, run: Run): Dict[] {
    spend(run.instances.length);
    return run.instances.filter(
      ({ instance }) =>
        instance?.schema.parts.some((part) => part.declaration === this.declaration) &&
        (inEveryPackage || run.program.isInMainPackage(instance.at)),
    );
  }
}

function checkRequired(value: Value, run: Run): void {
  if (value instanceof Dict && value.instance) {
    const { schema, at } = value.instance;
    const missing = schema.missingAttribute(value);
    if (missing !== undefined) {
      run.at = at;
      fail(`attribute '${missing}' of ${schema.name} is required and can't be None or Undefined`);
    }
  }
  const children = value instanceof Dict ? value.values : value;
  if (!Array.isArray(children)) return;
  spend(children.length);
  for (const child of children as Value[]) if (typeof child === 'object') checkRequired(child, run);
}
