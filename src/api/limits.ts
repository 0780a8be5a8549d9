export const MAX_BODY_MEGABYTES = 32;
export const MAX_FILES = 10_000;
export const MAX_CHECK_FILES = 100_000;
/** Of the list of one side's paths and digests. */
export const MAX_LISTING_CHARACTERS = 64_000_000;
/** Of the texts, or the digests, in one request about uploads. */
export const MAX_UPLOADS = 5000;
/** As on Linux. */
export const MAX_PATH_LENGTH = 4096;
export const MAX_JSON_DEPTH = 100;
export const MAX_WAIT_SECONDS = 60;
export const MAX_PAGE_SIZE = 100;
/** Of the results on one page of renders. */
export const MAX_PAGE_MEGABYTES = 64;
/** A minute. A job that has posted 1,000 renders can ask after each of them every second. */
export const DEFAULT_RATE_LIMIT = 120_000;
