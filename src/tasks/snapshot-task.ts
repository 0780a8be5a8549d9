import { apiVersionOf, kindOf } from '../manifests/kubernetes.ts';
import { readManifests } from '../manifests/manifest.ts';
import { secretsInBundle } from '../secrets/find.ts';
import { Masker } from '../secrets/masker.ts';
import type { Bundle } from '../support/bundle.ts';
import { InputError } from '../support/errors.ts';
import { formatLocation } from '../support/location.ts';

/** Counts the objects of an export, or says why it cannot be read. */
export function readSnapshotTask(files: Bundle): { objects: number } | { error: string } {
  try {
    const manifests = [...files].flatMap(([file, text]) => readManifests(file, text));
    return { objects: manifests.filter(({ object }) => kindOf(object) !== '' && apiVersionOf(object) !== '').length };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const place = error.location ? `${formatLocation(error.location)}: ` : '';
    return { error: new Masker(secretsInBundle(files)).text(place + error.message) };
  }
}
