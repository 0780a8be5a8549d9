import { createHash } from 'node:crypto';
import { remembered } from '../../support/remembered.ts';
import type { Inventor } from './shapes.ts';

const [DIGITS, LOWER, UPPER] = ['0123456789', 'abcdefghijklmnopqrstuvwxyz', 'ABCDEFGHIJKLMNOPQRSTUVWXYZ'];
/** A long stand-in repeats itself, so that it takes no room once compressed. */
const PERIOD = 96;

/** What has been made up for each text, so that equal texts get equal stand-ins. */
export type Inventions = Map<string, string>;

/**
 * Makes things up from the `place` of a secret and from how many it has made up there. No character of the secret goes
 * in, so a stand-in is the same in every export, and nobody can compute it for a guess and compare.
 */
export function inventorAt(
  place: string,
  known: Inventions,
  onWord: (text: string, standIn: string, name: string) => void,
): Inventor {
  let count = 0;
  // Drawn even where it is not needed, or the later parts would show whether an earlier one was a repeat.
  const draw = (): Buffer => createHash('shake256', { outputLength: PERIOD }).update(`${count++} ${place}`).digest();
  return {
    word(text, name) {
      const random = draw();
      const standIn = remembered(known, `word ${text}`, () => wordLike(text, random));
      onWord(text, standIn, name);
      return standIn;
    },
    number(text, limit) {
      const random = draw();
      return Number(remembered(known, `number ${text}`, () => String(random.readUInt32BE() % limit)));
    },
    bytes: (length) => Buffer.alloc(length, draw()),
  };
}

/** It has the text's length, and is a number, hexadecimal, or in lower or upper case if the text is. */
function wordLike(text: string, random: Buffer): string {
  const [firsts, others] = alphabetsOf(text);
  const letters = [...random].map((byte, index) => {
    const alphabet = firsts[index] ?? others;
    return alphabet[byte % alphabet.length];
  });
  return ''.padEnd(Buffer.byteLength(text), letters.join(''));
}

/** The alphabets of the first few characters, and that of the rest. */
function alphabetsOf(text: string): [firsts: string[], others: string] {
  // Five digits are most often a port, which ends at 65535.
  if (/^\d+$/.test(text)) return [[text.length === 5 ? '12345' : '123456789'], DIGITS];
  if (/^[\da-f]{16,}$/.test(text)) return [['abcdef'], `${DIGITS}abcdef`];
  if (!/[A-Z]/.test(text)) return [[LOWER], LOWER + DIGITS];
  // Rules for passwords ask for one of each.
  return /[a-z]/.test(text) ? [[LOWER, UPPER, DIGITS], LOWER + UPPER + DIGITS] : [[UPPER], UPPER + DIGITS];
}
