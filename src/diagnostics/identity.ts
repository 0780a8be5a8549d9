import { POSITIONS } from '../support/location.ts';
import type { Diagnostic } from './diagnostic.ts';

/**
 * What makes two diagnostics the same finding, as on the base and the head: the code and the message, without the
 * positions that the message quotes. Whoever writes a position into a message lists it under `POSITIONS`.
 */
export function findingOf({ code, message, [POSITIONS]: positions = [] }: Diagnostic): string {
  const words = positions.reduce((rest, { text }) => rest.replace(text, ''), message);
  return JSON.stringify([code, words, ...positions.flatMap((position) => position.code ?? [])]);
}
