import type { Program, SourceCode } from '../engine/pipeline/program.ts';
import type { SentProgram } from './protocol.ts';

/** The source code that a child has sent to its parent during one task. Each of the two keeps one of these. */
export class SentCode {
  readonly #byDigest = new Map<string, SourceCode>();

  shorten(program: Program): SentProgram {
    const { code } = program;
    if ('image' in code) return program;
    if (this.#byDigest.has(code.digest)) return { ...program, code: code.digest };
    this.#byDigest.set(code.digest, code);
    return program;
  }

  restore(program: SentProgram): Program {
    const code = typeof program.code === 'string' ? this.#byDigest.get(program.code) : program.code;
    if (code === undefined) throw new Error('a function was called whose code was never sent');
    if ('digest' in code) this.#byDigest.set(code.digest, code);
    return { ...program, code };
  }

  clear(): void {
    this.#byDigest.clear();
  }
}
