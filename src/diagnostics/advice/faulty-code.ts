import type { FaultyCode } from '../../functions/function.ts';

/** The line at which a template or KCL fails. */
export const lineOf = ({ text, position }: FaultyCode): string => text.split('\n')[position.line - 1] ?? '';
