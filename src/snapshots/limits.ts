import { InputError } from '../support/errors.ts';

const MEGABYTE = 2 ** 20;

export const MAX_EXPORT_CHARACTERS = 4096 * MEGABYTE;

/** In characters. Each of the first three bounds the memory of some step, and the last its time. */
const LIMITS = {
  'one object': 32 * MEGABYTE,
  'the resources of one XR': 64 * MEGABYTE,
  'the XRs, Secrets and other objects that all cases share': 192 * MEGABYTE,
  'all of its text': MAX_EXPORT_CHARACTERS,
};

export const MAX_EXPORT_FILES = 10_000;
export const MAX_CLUSTERS = 100;

export function limitExport(what: keyof typeof LIMITS, characters: number): void {
  if (characters <= LIMITS[what]) return;
  const limit = `${(LIMITS[what] / MEGABYTE).toLocaleString('en')} MB`;
  throw new InputError('export-too-large', `The export is over the limit of ${limit} for ${what}.`);
}
