import type { FieldChange } from '../../diff/change.ts';
import { fieldsNamed } from '../../diff/field-names.ts';
import { FieldPathError, findField, parseFieldPath } from '../../manifests/fieldpath.ts';
import { type Json, jsonEqual } from '../../manifests/json.ts';
import type { CaseReport, Group, GroupChange } from '../report.ts';

type CaseChanges = Pick<CaseReport, 'changes' | 'composite'>;

/** The part of a case that someone is following. */
export interface Focus {
  /** Without them, every resource and the XR itself. */
  readonly keys?: readonly string[];
  readonly field?: string;
  /** The field is any part of a path, in any case. */
  readonly isFieldPartial?: boolean;
}

export function narrowed({ changes, composite }: CaseChanges, { keys, field, isFieldPartial }: Focus): CaseChanges {
  const ofKeys = {
    changes: changes.filter(({ resource }) => keys?.includes(resource) ?? true),
    composite: keys ? [] : composite,
  };
  if (field === undefined) return ofKeys;
  const ofField = (fields: readonly FieldChange[]): FieldChange[] =>
    fields.flatMap((change) => (isFieldPartial ? fieldsNamed(change, field) : (touching(change, field) ?? [])));
  return {
    changes: ofKeys.changes
      .map((change) => ({ ...change, fields: ofField(change.fields) }))
      .filter(({ fields }) => fields.length > 0),
    composite: ofField(ofKeys.composite),
  };
}

/**
 * Whether a group concerns any of these changes to a case. A group that names no resource, or removes the XR, concerns
 * all.
 */
export function covers({ cases, changes, reason }: Group, caseId: string, wanted: CaseChanges['changes']): boolean {
  const keys = new Set(wanted.map(({ resource }) => resource));
  const isAboutAll = changes.length === 0 || reason === 'removed' || reason === 'migration';
  const standsFor = ({ resource, otherKeys, kind, action }: GroupChange): boolean =>
    otherKeys ? wanted.some((change) => change.kind === kind && change.action === action) : keys.has(resource);
  return cases.includes(caseId) && (isAboutAll || changes.some(standsFor));
}

const isWithin = (path: string, outer: string): boolean =>
  path === outer || path.startsWith(`${outer}.`) || path.startsWith(`${outer}[`);

/** A change to the field or to a part of it, or what a change to a whole object does to the field. */
function touching(change: FieldChange, field: string): FieldChange | undefined {
  if (isWithin(change.path, field)) return change;
  if (!isWithin(field, change.path)) return undefined;
  const rest = field.slice(change.path.length);
  // Which item `[name=app]` stands for is not known here, so the change is kept whole.
  if (rest.includes('=')) return change;
  const [before, after] = [change.before, change.after].map((whole) => partOf(whole, rest));
  return jsonEqual(before, after) ? undefined : { path: field, before, after };
}

function partOf(whole: Json | undefined, rest: string): Json | undefined {
  try {
    return whole === undefined ? undefined : findField({ whole }, parseFieldPath(`whole${rest}`));
  } catch (error) {
    if (error instanceof FieldPathError) return undefined;
    throw error;
  }
}
