/** Under 30 s, so that a runaway render has its answer within that time. */
export const defaultLimits = { seconds: 25, megabytes: 1024 };
