import { counted } from '../../support/text.ts';

const REDRAW_MS = 100;
/** A log keeps every line, so it gets few. */
const LOG_MS = 10_000;

/** Shows on standard error how far a check has come. */
export function showProgress(stream: NodeJS.WriteStream = process.stderr): (done: number, total: number) => void {
  let shownAt = performance.now();
  return (done, total) => {
    if (done === total && stream.isTTY) stream.write('\r\x1b[K');
    if (done === total || performance.now() - shownAt < (stream.isTTY ? REDRAW_MS : LOG_MS)) return;
    shownAt = performance.now();
    const text = `Checked ${done} of ${counted(total, 'XR')}`;
    stream.write(stream.isTTY ? `\r${text}` : `${text}\n`);
  };
}
