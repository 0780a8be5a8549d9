// Judges a pair of an old and a new object under the rules, and writes the result into their changes.
import { fieldMatcher } from '../../config/globs.ts';
import { type Comparable, comparable, type Renames } from '../../diff/adoption/comparable.ts';
import type { Pair } from '../../diff/adoption/parties.ts';
import { type Circumstances, type Takeover, takeoverOf } from '../../diff/adoption/takeover.ts';
import type { FieldChange, ResourceChange } from '../../diff/change.ts';
import { diffFields } from '../../diff/fields.ts';
import { canonicalJson, type Json } from '../../manifests/json.ts';
import { maskField, withStandIns } from '../../secrets/changes.ts';
import type { Masker } from '../../secrets/masker.ts';
import { changesField } from '../case/changes/protection.ts';
import { digestOf } from '../digests.ts';
import type { SignedChange } from '../outcome.ts';

export interface JudgedTakeover extends Takeover {
  /** A protected field differs, or `protect` names the old object and not the new. */
  readonly isProtected: boolean;
}

export function judge(
  pair: Pair,
  renames: Renames,
  masker: Masker,
  known: Pick<Circumstances, 'facts' | 'cases'>,
): JudgedTakeover {
  const { former, newcomer } = pair;
  const sides = comparable(pair, renames);
  const real = diffFields(sides.before, sides.after);
  const isTouched = [...former.guarded, ...newcomer.guarded].some((field) =>
    changesField(field, { ...sides, fields: real }),
  );
  const unguarded = former.guarded.filter((field) => !newcomer.guarded.includes(field));
  const all = maskedFields(pair, sides, masker);
  const whole = takeoverOf(pair, { ...known, sides, fields: all });
  // An adoption that needs attention shows all its fields, ignored ones too.
  const ignored =
    isTouched || whole.ofNewcomer.destructive || whole.losesProtection ? [] : newcomer.ignored.map(fieldMatcher);
  const fields = all.filter(({ path }) => !ignored.some((matches) => matches(path)));
  const { ofFormer, ofNewcomer, losesProtection } =
    fields.length === all.length ? whole : takeoverOf(pair, { ...known, sides, fields });
  const notes = unguarded.map((field) => `\nThe rule that protects ${field} names the old resource, and not this one.`);
  return {
    ofFormer,
    ofNewcomer: { ...ofNewcomer, reason: masker.name(ofNewcomer.reason + notes.join('')) },
    losesProtection,
    isProtected: isTouched || unguarded.length > 0,
  };
}

function maskedFields({ newcomer: { object } }: Pair, { before, after }: Comparable, masker: Masker): FieldChange[] {
  // The type tells the masker where an object keeps its secrets.
  const type = { apiVersion: object.apiVersion ?? null, kind: object.kind ?? null };
  const sides = withStandIns({ ...before, ...type }, { ...after, ...type }, masker);
  return diffFields(sides.base, sides.head).map((field) => maskField(field, masker));
}

export const isLoss = ({ action }: ResourceChange): boolean => action === 'delete' || action === 'abandon';

export function asFormer({ change, signature }: SignedChange, { ofFormer }: JudgedTakeover): SignedChange {
  const mark = ofFormer.successor.adoption;
  // An abandoned object's fields are its differences from the new one, which that now shows without the noise.
  const isShownOnce =
    change.action === 'abandon' &&
    ofFormer.successor.case === undefined &&
    ofFormer.successor.resource === change.resource;
  return {
    change: { ...change, ...ofFormer, ...(isShownOnce && { fields: [] }) },
    signature: { ...signature, exact: digestOf(signature.exact, mark), loose: digestOf(signature.loose, mark) },
  };
}

/** `joinsLoss` is for a resource whose old object needs approval, so that one approval shows and covers both. */
export function asNewcomer(
  { change, signature }: SignedChange,
  takeover: JudgedTakeover,
  joinsLoss: boolean,
): SignedChange {
  const { ofNewcomer, isProtected } = takeover;
  const { case: _, ...predecessor } = ofNewcomer.predecessor;
  const mark = canonicalJson(predecessor as unknown as Json);
  return {
    change: { ...change, ...ofNewcomer },
    signature: {
      exact: digestOf(signature.exact, mark),
      loose: digestOf(signature.loose, mark),
      shape: signature.shape,
      target: signature.target,
      isProtected,
      ...(joinsLoss && { joinsLoss }),
    },
  };
}
