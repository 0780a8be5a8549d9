import type { ExportReader } from '../tasks/snapshots/export-reader.ts';
import { exportText } from '../tasks/snapshots/export-text.ts';
import { Problem } from './problems.ts';
import { bundlePath } from './uploads.ts';

const EXPORT_FILE = 'fleet.yaml';
const FILES_START = /^\s*\{\s*"files"\s*:/;
/** What JSON allows between quotes, up to an escape that has not wholly arrived. */
const STRING_CONTENT = /^(?:[^"\\]+|\\u.{4}|\\[^u])*/s;
const LOOK_AHEAD = 1024;
const LONGEST_NAME = 10_000;

/** Reads a body as it arrives: an export, or `{"files": {NAME: TEXT}}`. */
export async function readExportBody(reader: ExportReader, bytes: AsyncIterable<Uint8Array>): Promise<void> {
  const body = new Body(exportText('The body', bytes));
  if (!(await body.accepts(FILES_START))) return reader.read(EXPORT_FILE, body.rest());
  await body.expect('{');
  for (let isFirst = true; !(await body.accepts(/^\s*\}/)); isFirst = false) {
    if (!isFirst) await body.expect(',');
    let name = '';
    for await (const text of body.string()) if ((name += text).length > LONGEST_NAME) break;
    const path = bundlePath(name);
    await body.expect(':');
    await reader.read(path, body.string());
  }
  await body.expect('}');
  for await (const text of body.rest()) if (text.trim() !== '') throw malformed();
}

const malformed = (): Problem =>
  new Problem(400, 'The body must be JSON such as {"files": {"fleet.yaml": TEXT}}, or else the export itself.');

/** Just enough of a JSON reader for strings that are too long to hold. */
class Body {
  readonly #chunks: AsyncGenerator<string, void>;
  #text = '';

  constructor(chunks: AsyncGenerator<string, void>) {
    this.#chunks = chunks;
  }

  /** Takes what the pattern matches, if it does. */
  async accepts(pattern: RegExp): Promise<boolean> {
    while (this.#text.length < LOOK_AHEAD && (await this.#fill()));
    const [match] = pattern.exec(this.#text) ?? [];
    this.#text = this.#text.slice(match?.length);
    return match !== undefined;
  }

  async expect(mark: string): Promise<void> {
    if (!(await this.accepts(new RegExp(`^\\s*[${mark}]`)))) throw malformed();
  }

  async *string(): AsyncGenerator<string> {
    await this.expect('"');
    for (;;) {
      const [content = ''] = STRING_CONTENT.exec(this.#text) ?? [];
      this.#text = this.#text.slice(content.length);
      yield unescaped(content);
      if (this.#text.startsWith('"')) return await this.expect('"');
      if (!(await this.#fill())) throw malformed();
    }
  }

  async *rest(): AsyncGenerator<string> {
    yield this.#text;
    yield* this.#chunks;
  }

  async #fill(): Promise<boolean> {
    const { done, value } = await this.#chunks.next();
    if (!done) this.#text += value;
    return !done;
  }
}

function unescaped(content: string): string {
  try {
    return JSON.parse(`"${content}"`) as string;
  } catch {
    throw malformed();
  }
}
