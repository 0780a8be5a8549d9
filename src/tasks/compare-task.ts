import { compareRenders, type RenderComparison } from '../diff/renders.ts';
import type { RenderResult } from '../engine/reconcile.ts';
import { ChangeMasker } from '../secrets/changes.ts';
import { Masker } from '../secrets/masker.ts';

/** An `UnmaskedOutput` or, for a render without secrets, a `RenderOutput`. */
interface Side {
  readonly result: RenderResult;
  readonly secrets?: readonly string[];
}

/** Compares the real values of two renders that succeeded, and gives a masked `RenderComparison`. All are JSON text. */
export function compareTask(sides: { readonly base: string; readonly head: string }): string {
  const base = JSON.parse(sides.base) as Side;
  const head = JSON.parse(sides.head) as Side;
  const masker = new ChangeMasker(
    base.result,
    head.result,
    new Masker([...(base.secrets ?? []), ...(head.secrets ?? [])]),
  );
  const { changes, composite } = compareRenders(masker.base, masker.head, { isSecret: masker.holdsSecret });
  const masked: RenderComparison = {
    changes: changes.map((change) => masker.resource(change)),
    composite: composite.map((field) => masker.field(field)),
  };
  return JSON.stringify(masked);
}
