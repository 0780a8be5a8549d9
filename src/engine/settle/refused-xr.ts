import type { Refusal } from '../../apiserver/refusal.ts';
import type { Schema } from '../../apiserver/schema.ts';
import { fieldAt } from '../../functions/paths.ts';
import { canonicalJson, type JsonObject } from '../../manifests/json.ts';
import { displayName, nameOf } from '../../manifests/kubernetes.ts';
import { locate, type Manifest } from '../../manifests/manifest.ts';
import { SHORTEST_COPY, stringsIn } from '../../secrets/spellings.ts';
import { InputError } from '../../support/errors.ts';

/** The API server does not admit an XR. */
export class RefusedXrError extends InputError {
  /** The first that is at fault, as Kubernetes names it. */
  readonly field: string;
  readonly xr: Manifest;
  readonly refusal: Refusal;
  readonly schema: Schema | undefined;

  constructor(xr: Manifest, refusal: Refusal, schema: Schema | undefined) {
    const [first] = refusal.errors;
    const message = xr.exported ? withoutValues(refusal, xr.object) : refusal.message;
    super('invalid-xr', `a cluster refuses ${displayName(xr.object)}: ${message}`, locate(xr, first?.path));
    this.field = first?.field ?? '';
    this.xr = xr;
    this.refusal = refusal;
    this.schema = schema;
  }
}

const NOT_SHOWN = '(not shown)';

/** The server quotes what it refuses, and a snapshot is never quoted. A rule's own message may have a value too. */
function withoutValues({ message, errors }: Refusal, xr: JsonObject): string {
  const values = errors.flatMap(({ path }) => [fieldAt(xr, path)]).filter((value) => value !== undefined);
  const quoted = values.flatMap((value) => [`: ${canonicalJson(value)}`, `got ${canonicalJson(value)}`]);
  const texts = stringsIn(values).filter((text) => text.length >= SHORTEST_COPY && text !== nameOf(xr));
  const shown = quoted.reduce((text, quote) => text.replaceAll(quote, quote.replace(/ .*/s, ` ${NOT_SHOWN}`)), message);
  return texts.reduce((text, value) => text.replaceAll(value, NOT_SHOWN), shown);
}
