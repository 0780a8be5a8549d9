import type { Stray } from '../../../apiserver/crd/decode.ts';
import { type Flaw, flaw } from '../../../apiserver/crd/flaw.ts';
import type { Diagnostic } from '../../../diagnostics/diagnostic.ts';
import { isDefinition } from '../../../engine/crossplane.ts';
import type { FunctionSettings } from '../../../engine/pipeline/function-settings.ts';
import { isObject, type JsonObject, stringAt } from '../../../manifests/json.ts';
import { displayName, kindOf } from '../../../manifests/kubernetes.ts';
import { locate, type Manifest } from '../../../manifests/manifest.ts';
import type { Path } from '../../../support/location.ts';
import { nearMiss, type Spellings, spellingOf } from '../../../support/near-miss.ts';
import { admit, valueAtPath } from './admission.ts';
import { derivedCrdFindings } from './derived-crd.ts';
import { crossplaneKindOf, type Major } from './kinds.ts';
import { mistakeInSchedule } from './schedule.ts';

/** A value that another tool fills in before a cluster sees it. */
const PLACEHOLDER = /\$[{(]\w+[^})]*[})]|\{\{.*\}\}|^\$[A-Z_]+$|^<[\w -]+>$/;

/** Why a cluster refuses to create one of Crossplane's own objects, or can do nothing with it, and what it drops. */
export async function diagnoseDefinition(
  manifest: Manifest,
  majors: readonly Major[],
  { conditionalSteps }: FunctionSettings,
): Promise<Diagnostic[]> {
  const { object } = manifest;
  const kind = crossplaneKindOf(object);
  if (kind === undefined) return [];
  const name = displayName(object);
  const errors = (lead: string, flaws: readonly Flaw[]): Diagnostic[] =>
    flaws
      .filter(({ path }) => !hangsOnPlaceholder(object, path))
      .map(({ path, problem, fix }) => ({
        code: 'invalid-definition',
        severity: 'error',
        message: `${lead}, at ${describePath(object, path)}: ${problem}.`,
        fix,
        ...locate(manifest, path),
      }));
  const unknownField = (stray: Stray, severity: Diagnostic['severity']): Diagnostic => ({
    code: 'unknown-definition-field',
    severity,
    message: `${name} has the unknown field ${describePath(object, stray.path)}, which ${severity === 'error' ? 'a cluster refuses' : 'has no effect'}.`,
    fix: meantBy(stray) ? `Did you mean "${meantBy(stray)}"?` : 'Remove it, or check its spelling and indentation.',
    ...locate(manifest, stray.path),
  });

  const { stored, flaws, strays } = await admit(object, kind, majors);
  const refused = strays.filter((stray) => isUnexplained(stray) && !(conditionalSteps && isStepCondition(stray)));
  const meant = refused.map((stray) => [...stray.path.slice(0, -1), meantBy(stray)].join('.'));
  const found = [
    // A field that is misspelt is missing too, which need not be said.
    ...errors(
      `A cluster refuses ${name}`,
      flaws.filter(({ path }) => !meant.includes(path.join('.'))),
    ),
    ...refused.map((stray) => unknownField(stray, 'error')),
  ];
  if (flaws.length > 0 || meant.some((path) => /\.(schema|openAPIV3Schema)$/.test(path))) return found;
  if (!isDefinition(object)) return [...found, ...errors(`Crossplane cannot run ${name}`, scheduleFlaws(stored))];
  const derived = await derivedCrdFindings(stored);
  return [
    ...found,
    ...errors(`A cluster refuses the CRD for ${name}`, derived.flaws),
    ...derived.strays.filter(looksLikeMistake).map((stray) => unknownField(stray, 'warning')),
  ];
}

/** What authors call the fields of a step. */
const OF_STEPS: Spellings = { step: 'name', functionRef: 'function', input: 'with config' };

const OF_SCHEMAS: Spellings = {
  minimum: 'min minValue',
  maximum: 'max maxValue',
  pattern: 'regex regexp',
  enum: 'values allowedValues choices',
  default: 'defaultValue',
};

function meantBy({ path, known }: Stray): string | undefined {
  const written = String(path.at(-1));
  const spellings = path.includes('openAPIV3Schema') ? OF_SCHEMAS : path.at(-3) === 'pipeline' ? OF_STEPS : {};
  return spellingOf(written, spellings) ?? nearMiss(written, known);
}

function scheduleFlaws(object: JsonObject): Flaw[] {
  const mistake = kindOf(object) === 'CronOperation' && mistakeInSchedule(stringAt(object, 'spec', 'schedule'));
  return mistake ? [flaw(['spec', 'schedule'], mistake, 'Write a schedule such as "0 3 * * 1-5" or "@daily".')] : [];
}

/** `wrong-crossplane` tells of the fields of a Composition that only another release has. */
function isUnexplained({ path }: Stray): boolean {
  return !/^spec\.(environment|pipeline\.\d+\.requirements)$/.test(path.join('.'));
}

const isStepCondition = ({ path }: Stray): boolean => /^spec\.pipeline\.\d+\.condition$/.test(path.join('.'));

/** Schemas often carry keywords for other tools. These are a mistyped keyword, or a property outside `properties`. */
function looksLikeMistake(stray: Stray): boolean {
  const { value } = stray;
  const meant = meantBy(stray);
  return (meant !== undefined && meant !== 'example') || (isObject(value) && typeof value.type === 'string');
}

function hangsOnPlaceholder(object: JsonObject, path: Path): boolean {
  if (path.at(-1) === 'rule' || path.at(-1) === 'pattern') return false;
  const isName = path.join('.') === 'metadata.name';
  const read = isName ? [path, ['spec', 'group'], ['spec', 'names', 'plural']] : [path];
  return read.some((at) => PLACEHOLDER.test(stringAt(valueAtPath(object, at))));
}

/** Items go by their names where they have one, so that a finding stays the same when its list is reordered. */
function describePath(object: JsonObject, path: Path): string {
  const steps = path.map((step, index) => {
    if (typeof step === 'string') return `.${step}`;
    const item = valueAtPath(object, path.slice(0, index + 1));
    const name = ['step', 'requirementName', 'name', 'rule', 'toFieldPath', 'fromFieldPath']
      .map((field) => stringAt(item, field))
      .find(Boolean);
    return `[${name?.trim().replaceAll(/\s+/g, ' ') ?? step}]`;
  });
  return steps
    .join('')
    .slice(1)
    .replace(/^spec\.versions\[(.*?)\]\.schema\.openAPIV3Schema\.(.*)$/s, (_, version: string, rest: string) => {
      return `${`.${rest}`.replaceAll(/\.properties(\.[^.]+)/g, '$1').slice(1)} of the schema of ${version}`;
    });
}
