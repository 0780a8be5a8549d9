import { tracingChannel } from 'node:diagnostics_channel';

/** Announces the start and end of each call of a built-in, for listeners that have a clock. The engine has none. */
export const builtinCalls = tracingChannel<unknown, { readonly name: string }>('crosscheck:builtin');
