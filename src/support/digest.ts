import { hash } from 'node:crypto';

/** The name of an uploaded text, which is what `sha256sum` prints for it. */
export function digestOfText(text: string): string {
  return hash('sha256', text);
}
