/** For each block that a run entered, by its offset, the most statements that ran. Far cheaper than a recorder. */
export type Route = Map<number, number>;

/** In place of an offset: the run may have looked up a key that is not written out, as a table's is. */
export const LOOK_UP_BY_VALUE = -1;
