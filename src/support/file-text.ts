import { type Buffer, isUtf8 } from 'node:buffer';

/** Stands for bytes that are not UTF-8. Unlike U+FFFD, which real CRDs hold, YAML does not allow it. */
export const NOT_UTF8 = '\uffff';

/** Never fails, so that only a file which is then parsed is refused, and with the line at fault. */
export function fileText(bytes: Buffer): string {
  return isUtf8(bytes) ? bytes.toString() : bytes.toString().replaceAll('\ufffd', NOT_UTF8);
}
