import { remembered } from '../../support/remembered.ts';
import { isMissed, type Missed } from './missed.ts';
import { contentOf, type Definition, isIn, Outline } from './outline.ts';
import type { Language } from './tokens.ts';

/** A token, by its index in a file. */
export interface Mention {
  readonly file: string;
  readonly index: number;
}

/** What is known of one request to a function. */
export interface Traced {
  /** One for each call. */
  readonly calls: readonly Missed[];
  /** Whether the request has a word or phrase, in any case. */
  has(text: string): boolean;
}

const CALLS_BY_NAME = /getattr\([^,]+,\s*[^"'\s]|\b(globals|vars)\(|\[[^\]"'\n]+\]\(/;
const LATE_IMPORTS: Readonly<Record<Language, RegExp | undefined>> = {
  Python: /^[ \t]+(?:from|import) .*|(?<any>import_module|__import__)/gm,
  JavaScript: /\b(?:import|require)\((?:["'].*|(?<any>.))/g,
  Go: undefined,
};

/** The files of one function that are in its language. Each is read only once something is asked of it. */
export class Codebase {
  readonly files: ReadonlyMap<string, string>;
  readonly language: Language;
  readonly #outlines = new Map<string, Outline>();
  readonly #isLoadedLate = new Map<string, boolean>();
  #mentions: Map<string, Mention[]> | undefined;

  constructor(files: ReadonlyMap<string, string>, language: Language) {
    this.files = files;
    this.language = language;
  }

  outlineOf(file: string): Outline {
    return remembered(this.#outlines, file, () => new Outline(this.files.get(file) ?? '', this.language));
  }

  /** A file that nothing has loaded has only types or constants, or is no part of the program, unless code imports it late. */
  hasRun({ calls }: Traced, { file, index }: Mention): boolean {
    const offset = this.outlineOf(file).tokens[index]?.offset ?? 0;
    return calls.some(({ [file]: missed }) => (missed ? !isMissed(missed, offset) : !this.#mayLoadLate(file)));
  }

  /** Of a name, or of a string with its quotes. */
  mentionsOf(text: string): readonly Mention[] {
    this.#mentions ??= this.#indexMentions();
    return this.#mentions.get(text) ?? [];
  }

  readersOf(file: string, { name, scope, from, to }: Definition): Mention[] {
    return this.mentionsOf(name).filter((mention) =>
      mention.file === file ? !isIn({ from, to }, mention.index) && (!scope || isIn(scope, mention.index)) : !scope,
    );
  }

  /** Whether code that reads a variable has run, and its own result was used in turn. One that nothing reads needs none. */
  isUsed(run: Traced, file: string, definition: Definition, seen = new Set<Definition>()): boolean {
    if (seen.has(definition)) return false;
    seen.add(definition);
    const readers = this.readersOf(file, definition);
    const leadsOn = (reader: Mention): boolean => {
      const outer = this.variableAt(reader);
      return outer === undefined || outer.name === definition.name || this.isUsed(run, reader.file, outer, seen);
    };
    return readers.length === 0 || readers.some((reader) => this.hasRun(run, reader) && leadsOn(reader));
  }

  /** The variable whose value a token helps to make. */
  variableAt({ file, index }: Mention): Definition | undefined {
    return this.outlineOf(file).definitions.findLast((found) => !found.isFunction && isIn(found, index));
  }

  /** Whether nothing names a function, and nothing could call it without. */
  isUnnamed(file: string, { name, from }: Definition): boolean {
    const { tokens, language } = this.outlineOf(file);
    const isDecorated =
      language === 'Python' && tokens.slice(0, from).findLast((token) => token.startsStatement)?.text === '@';
    const texts = [...this.files.values()];
    const count = texts.reduce((sum, text) => sum + text.split(/[^\w$]+/).filter((word) => word === name).length, 0);
    return count === 1 && !isDecorated && !texts.some((text) => CALLS_BY_NAME.test(text));
  }

  #mayLoadLate(file: string): boolean {
    return remembered(this.#isLoadedLate, file, () => {
      const pattern = LATE_IMPORTS[this.language];
      const name = /([^/.]*)(\/(index|__init__))?\.\w+$/.exec(file)?.[1] ?? '';
      const imports = pattern ? [...this.files.values()].flatMap((text) => [...text.matchAll(pattern)]) : [];
      return imports.some(({ 0: written, groups }) => groups?.any !== undefined || written.includes(name));
    });
  }

  #indexMentions(): Map<string, Mention[]> {
    const mentions = new Map<string, Mention[]>();
    for (const file of this.files.keys()) {
      const { tokens, definitions } = this.outlineOf(file);
      const defined = new Set(definitions.map(({ at }) => at));
      for (const [index, { text, kind }] of tokens.entries()) {
        if (kind === 'symbol' || defined.has(index)) continue;
        const interpolated = /^(r?fr?"|`)/.test(text) ? contentOf(text).match(/(?<=\{[^{}]{0,200})\b\w+/g) : null;
        for (const name of [text, ...(interpolated ?? [])])
          remembered(mentions, name, (): Mention[] => []).push({ file, index });
      }
    }
    return mentions;
  }
}
