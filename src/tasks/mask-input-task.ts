import type { JsonObject } from '../manifests/json.ts';
import { secretsIn, secretsInBundle } from '../secrets/find.ts';
import { Masker } from '../secrets/masker.ts';
import type { UnmaskedOutput } from './renders/finished-render.ts';
import type { RenderInput } from './renders/render-task.ts';

export interface MaskedInput {
  readonly files: Readonly<Record<string, string>>;
  readonly xr?: string;
  readonly context?: JsonObject;
}

/** `unmasked` tells which of the input's values the render put into a Secret or a secret field. */
export function maskInputTask({
  bundle,
  options,
  unmasked,
}: RenderInput & { readonly unmasked?: string }): MaskedInput {
  const { xr, context } = options;
  const { secrets = [], result = null } = unmasked === undefined ? {} : (JSON.parse(unmasked) as UnmaskedOutput);
  const masker = new Masker([...secrets, ...secretsInBundle(bundle), ...secretsIn([context ?? null, result])]);
  return {
    files: masker.record(Object.fromEntries(bundle), (text) => masker.source(text)),
    xr: xr && masker.text(xr),
    context: context && (masker.json(context) as JsonObject),
  };
}
