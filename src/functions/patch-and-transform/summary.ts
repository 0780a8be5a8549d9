import { isList, isObject, type Json } from '../../manifests/json.ts';
import { fieldAt, withJoinedKey } from '../paths.ts';
import type { PatchSummary } from '../summary.ts';
import type { Draft } from './draft.ts';
import type { Patch, Plan } from './plan.ts';

/** Applies patches, and notes the little about each that tells whether the step is worth inspecting. */
export class Summariser implements PatchSummary {
  readonly mayRepeatKey: boolean;
  mayWriteBesideStatus = false;
  mayDiscard = false;
  mayMissDottedKey = false;

  constructor({ repeatsKey }: Plan) {
    this.mayRepeatKey = repeatsKey;
  }

  apply(patch: Patch, from: Draft, to: Draft): void {
    const { target } = patch;
    // A patch replaces the value at its target, and never changes that value in place.
    const before = fieldAt(to.object, target);
    this.mayWriteBesideStatus ||= patch.to === 'desiredComposite' && target[0] !== 'status';
    this.mayMissDottedKey ||= before === undefined && withJoinedKey(to.object, target) !== undefined;
    try {
      // A patch that has written has found all that it reads.
      if (!patch.apply(from, to))
        this.mayMissDottedKey ||= patch.sources.some((path) => withJoinedKey(from.object, path));
      else this.mayDiscard ||= typeof before === 'object' && lacksMember(fieldAt(to.object, target), before);
    } catch (error) {
      // Nothing says how far it came.
      this.mayDiscard = true;
      this.mayMissDottedKey = true;
      throw error;
    }
  }
}

function lacksMember(after: Json | undefined, before: Json): boolean {
  if (isList(before) && isList(after)) return before.some((item, index) => item !== after[index]);
  return isObject(before) && isObject(after) && Object.keys(before).some((key) => !Object.hasOwn(after, key));
}
