import type { Stray } from '../../../apiserver/crd/decode.ts';
import { type Flaw, flaw } from '../../../apiserver/crd/flaw.ts';
import type { Diagnostic } from '../../../diagnostics/diagnostic.ts';
import { isDefinition } from '../../../engine/crossplane.ts';
import type { FunctionSettings } from '../../../engine/function-settings.ts';
import { isObject, type JsonObject, stringAt } from '../../../manifests/json.ts';
import { displayName, kindOf } from '../../../manifests/kubernetes.ts';
import { locate, type Manifest } from '../../../manifests/manifest.ts';
import type { Path } from '../../../support/location.ts';
import { didYouMean, nearMiss } from '../../../support/near-miss.ts';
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
  const unknownField = ({ path, known }: Stray, severity: Diagnostic['severity']): Diagnostic => ({
    code: 'unknown-definition-field',
    severity,
    message: `${name} has the unknown field ${describePath(object, path)}, which ${severity === 'error' ? 'a cluster refuses' : 'has no effect'}.`,
    fix: `Remove it, or check its spelling and indentation.${didYouMean(String(path.at(-1)), known)}`,
    ...locate(manifest, path),
  });

  const { stored, flaws, strays } = await admit(object, kind, majors);
  const refused = strays.filter((stray) => isUnexplained(stray) && !(conditionalSteps && isStepCondition(stray)));
  const found = [
    ...errors(`A cluster refuses ${name}`, flaws),
    ...refused.map((stray) => unknownField(stray, 'error')),
  ];
  if (flaws.length > 0) return found;
  if (!isDefinition(object)) return [...found, ...errors(`Crossplane cannot run ${name}`, scheduleFlaws(stored))];
  const derived = await derivedCrdFindings(stored);
  return [
    ...found,
    ...errors(`A cluster refuses the CRD for ${name}`, derived.flaws),
    ...derived.strays.filter(looksLikeMistake).map((stray) => unknownField(stray, 'warning')),
  ];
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
function looksLikeMistake({ path, value, known }: Stray): boolean {
  const meant = nearMiss(String(path.at(-1)), known);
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
