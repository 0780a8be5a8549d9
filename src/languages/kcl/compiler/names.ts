import type { Declaration, Package, SystemModule } from '../checks/packages.ts';
import { typeDeclaredBy } from '../checks/types.ts';
import { builtinFunction } from '../library/builtins.ts';
import { systemMember } from '../library/modules.ts';
import { type Evaluate, type Frame, type Slot, UNSET } from '../runtime/frame.ts';
import { findShadow, type Global } from '../runtime/globals.ts';
import type { Expression } from '../syntax/ast.ts';
import type { Binding, Scope } from './scope.ts';

/** Reads a name from the first place that has it: the local scopes, the schema instance, the package, the builtins. */
export function compileName(name: string, scope: Scope): Evaluate {
  scope.noteRead(name);
  const bindings = scope.lookUp(name);
  // Directly in a schema's body, an attribute wins over an earlier key of the enclosing dict.
  const yieldsToAttributes = ({ frame, role }: Binding): boolean => frame.kind === 'schema' && role === 'entry';
  const sources = [
    ...bindings.filter((binding) => !yieldsToAttributes(binding)).map((binding) => readLocal(binding, scope)),
    ...(scope.frame.inSchema ? [readAttribute(name, scope)] : []),
    ...bindings.filter(yieldsToAttributes).map((binding) => readLocal(binding, scope)),
  ];
  return sources.reduceRight<Evaluate>(
    (otherwise, source) => (frame) => {
      const value = source(frame);
      return value === UNSET ? otherwise(frame) : value;
    },
    readTopLevel(name, scope),
  );
}

function readLocal(binding: Binding, scope: Scope): Evaluate<Slot> {
  const slot = binding.use();
  const distance = scope.frame.depth - binding.frame.depth;
  if (distance === 0) return (frame) => frame.slots[slot];
  return (frame) => {
    let { closure } = frame;
    for (let level = 1; level < distance; level++) closure = closure?.frame.closure;
    const captured = closure?.slots[slot];
    // What was assigned after the lambda was made, such as the lambda itself, is read as it is now.
    return captured === UNSET ? closure?.frame.slots[slot] : captured;
  };
}

function readAttribute(name: string, scope: Scope): Evaluate<Slot> {
  return scope.frame.kind === 'lambda' ? ({ self }) => self?.peek(name) : ({ self }) => self?.read(name);
}

function readTopLevel(name: string, scope: Scope): Evaluate {
  const declaration = scope.owner.declarations.get(name);
  if (declaration?.kind === 'variable') return readGlobal(scope.linker.globalOf(declaration), scope);
  if (declaration) return readDeclared(declaration, scope);
  const builtin = builtinFunction(name);
  return () => builtin;
}

function readGlobal(global: Global, scope: Scope): Evaluate {
  const { isNested } = scope;
  const isLegacy = scope.owner.modules[0]?.source.isLegacy;
  const { kind, inSchema } = scope.frame;
  if (kind === 'statement') return ({ run }) => run.cellOf(global).load(isNested);
  return ({ run }) => {
    const shadow = findShadow(run.shadows, global);
    if (shadow !== UNSET) return shadow;
    // A schema sees the value so far, and reaches for the final one only if there is none yet. In 0.12.3, never.
    const cell = run.cellOf(global);
    return inSchema && (cell.value !== undefined || isLegacy) ? cell.value : cell.load(true);
  };
}

/** A name whose package has finished running, or which stands for a schema. */
function readDeclared(declaration: Declaration | undefined, { linker }: Scope): Evaluate {
  if (declaration?.kind === 'variable') {
    const global = linker.globalOf(declaration);
    return ({ run }) => run.cellOf(global).value;
  }
  const type = declaration && typeDeclaredBy(declaration);
  return type?.kind === 'schema' ? () => linker.schemaOf(type.declaration) : () => undefined;
}

/** The import that `object.…` goes through. Only parameters, loop variables and top-level variables hide an import. */
export function importNamedBy(object: Expression, scope: Scope): Package | SystemModule | undefined {
  if (object.kind !== 'name' || scope.owner.declarations.has(object.name)) return undefined;
  const hides = ({ role, frame }: Binding): boolean =>
    role === 'loop' || (role === 'parameter' && frame.kind === 'lambda');
  return scope.lookUp(object.name).some(hides) ? undefined : scope.owner.imports.get(object.name);
}

export function compileImported(imported: Package | SystemModule, name: string, scope: Scope): Evaluate {
  if (imported.kind === 'package') return readDeclared(imported.declarations.get(name), scope);
  const member = systemMember(imported.name, name);
  return () => member;
}

/** Wraps a call so that the callee sees the locals that hide top-level variables. See `Shadows`. */
export function withShadows<Input, Result>(
  scope: Scope,
  call: (frame: Frame, input: Input) => Result,
): (frame: Frame, input: Input) => Result {
  const hidden = scope
    .hiders()
    .map((hider) => ({ global: scope.linker.globalOf(hider.hidden), slot: hider.binding.use() }));
  if (hidden.length === 0) return call;
  return (frame, input) => {
    const { run } = frame;
    const outer = run.shadows;
    run.shadows = { hidden, frame, outer };
    const result = call(frame, input);
    run.shadows = outer;
    return result;
  };
}
