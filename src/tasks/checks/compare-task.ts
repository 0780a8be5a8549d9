import { compareRenders, type RenderComparison } from '../../diff/renders.ts';
import type { RenderResult } from '../../engine/reconcile/reconcile.ts';
import { maskChange, maskField, withStandIns } from '../../secrets/changes.ts';
import { withEdition } from '../../secrets/edition.ts';
import { secretsIn } from '../../secrets/find.ts';
import { Masker } from '../../secrets/masker.ts';

/** An `UnmaskedOutput` or, for a render without secrets, a `RenderOutput`. */
interface Side {
  readonly result: RenderResult;
  readonly secrets?: readonly string[];
}

/** Compares the real values of two renders that succeeded, and gives a masked `RenderComparison`. All are JSON text. */
export function compareTask(sides: { readonly base: string; readonly head: string }): string {
  const base = JSON.parse(sides.base) as Side;
  const head = JSON.parse(sides.head) as Side;
  // An earlier release stored fewer secrets beside a result.
  const results = [base.result, head.result];
  const masker = new Masker([...(base.secrets ?? []), ...(head.secrets ?? []), ...secretsIn(results)]);
  const hidden = withStandIns(base.result, head.result, masker);
  const { changes, composite } = compareRenders(hidden.base, hidden.head);
  const masked: RenderComparison = {
    changes: changes.map((change) => maskChange(change, masker)),
    composite: composite.map((field) => maskField(field, masker)),
  };
  return withEdition(masked);
}
