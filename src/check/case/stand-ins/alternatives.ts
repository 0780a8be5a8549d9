import { inspectionOf } from '../../../diagnostics/inspect.ts';
import { quotedIn } from '../../../diagnostics/mocks/hints.ts';
import type { StepRun } from '../../../engine/pipeline/trace.ts';
import { walk } from '../../../functions/paths.ts';
import { isList, isObject, type Json, listAt, objectAt, stringAt } from '../../../manifests/json.ts';
import type { Side } from '../run/side.ts';
import { leavesOf } from './assumptions.ts';
import { mentions } from './faults.ts';
import { lastRunsOf } from './reads.ts';
import type { Field, StandIns } from './stand-ins.ts';

/** A line of code or a patch, with the values in it that a field may be compared with. */
interface Passage {
  readonly code: string;
  readonly literals: readonly Json[];
}

const COMPARISON = /\b(eq|ne|lt|le|gt|ge|has|hasPrefix|hasSuffix|contains|in|startswith|endswith)\b|[=!<>]=| [<>] /;
const LOOP_HEAD = /\bfor [\w, ]+? in\b/g;
const FORMAT = /\$\{|\{\}|%[svd]/;

/**
 * Other values that a real object may have, and that would take the code another way: those that the code compares a
 * field with, and none at all. Those from code that only one side has come first.
 */
export function alternativesTo(standIns: StandIns, head: Side, base: Side): Field[] {
  const [ofHead, ofBase] = [passagesOf(head), passagesOf(base)];
  const passages = [...new Map([...ofBase, ...ofHead]).values()];
  const isShared = ({ code }: Passage): boolean => ofHead.has(code) && ofBase.has(code);
  const fields = leavesOf(standIns);
  const alternatives = new Map<string, Field>();
  const add = (field: Field, value: Json | undefined): void => {
    alternatives.set(JSON.stringify([field.type, field.path, value]), { ...field, shape: () => value });
  };
  for (const { code, literals } of [
    ...passages.filter((passage) => !isShared(passage)),
    ...passages.filter(isShared),
  ]) {
    for (const field of fields.filter((candidate) => mentions(code, candidate))) {
      const isListed = isList(field.shape(0));
      for (const value of literals.filter((literal) => !field.path.some((segment) => segment === literal))) {
        if (!isListed) add(field, value);
        else if (typeof value === 'string') add(field, [value]);
      }
      if (!isShared({ code, literals })) add(field, undefined);
    }
  }
  for (const field of fields) add(field, undefined);
  return [...alternatives.values()];
}

function passagesOf({ settlements }: Side): Map<string, Passage> {
  const runs = settlements.slice(0, 1).flatMap(lastRunsOf);
  return new Map(runs.flatMap(passagesIn).map((passage) => [passage.code, passage]));
}

function passagesIn(run: StepRun): Passage[] {
  const code = inspectionOf(run)?.code ?? '';
  if (code === '') return [...walk(run.step.input ?? null)].flatMap(([, value]) => patchPassage(value));
  return code.split('\n').map((line) => ({
    code: line.trim(),
    literals: COMPARISON.test(line.replace(LOOP_HEAD, '')) ? literalsIn(line) : [],
  }));
}

function literalsIn(line: string): Json[] {
  const numbers = [...line.matchAll(/ (\d+)\b/g)].map(([, digits]) => Number(digits));
  return [
    ...quotedIn(line).filter((text) => !FORMAT.test(text)),
    ...numbers.flatMap((number) => [number, number + 1, number - 1]),
  ];
}

function patchPassage(patch: Json): Passage[] {
  if (!isObject(patch) || !/FromEnvironment|^ToComposite/.test(stringAt(patch, 'type'))) return [];
  const literals = listAt(patch, 'transforms').flatMap((transform) => [
    ...Object.keys(objectAt(transform, 'map') ?? {}),
    ...listAt(transform, 'match', 'patterns').flatMap((pattern) => stringAt(pattern, 'literal') || []),
  ]);
  return [{ code: JSON.stringify(patch), literals }];
}

/** Whether a side's code has the name of a field in it. */
export function isNamedBy(side: Side, field: Pick<Field, 'path'>): boolean {
  return [...passagesOf(side).keys()].some((code) => mentions(code, field));
}
