import { Lines } from '../../../manifests/yaml/lines.ts';
import type { Position } from '../../../support/location.ts';
import { toBytes, toText } from '../../go/bytes.ts';

/** A template's text. Tokens and nodes point into it by byte offset. */
export class Source {
  readonly name: string;
  readonly bytes: string;
  private lines: Lines | undefined;

  constructor(name: string, text: string) {
    this.name = toBytes(name);
    this.bytes = toBytes(text);
  }

  lineAt(offset: number): number {
    this.lines ??= new Lines(this.bytes);
    return this.lines.positionOf(offset).line;
  }

  /** Such as `manifests:3:14`. Go's column counts bytes, from 0. */
  goLocationAt(offset: number): string {
    return `${this.name}:${this.lineAt(offset)}:${this.lineBefore(offset).length}`;
  }

  positionAt(offset: number): Position {
    return { line: this.lineAt(offset), column: toText(this.lineBefore(offset)).length + 1 };
  }

  private lineBefore(offset: number): string {
    const before = this.bytes.slice(0, offset);
    return before.slice(before.lastIndexOf('\n') + 1);
  }
}
