import { Lines } from '../../../manifests/yaml/lines.ts';
import type { Position } from '../../../support/location.ts';
import { remembered } from '../../../support/remembered.ts';
import { toBytes, toText } from '../../go/bytes.ts';

/** A template's text. Tokens and nodes point into it by byte offset. */
export class Source {
  readonly name: string;
  readonly bytes: string;
  private readonly isAscii: boolean;
  private readonly positions = new Map<number, Position>();
  private lines: Lines | undefined;

  constructor(name: string, text: string) {
    this.name = toBytes(name);
    this.bytes = toBytes(text);
    this.isAscii = this.bytes.length === text.length;
  }

  lineAt(offset: number): number {
    return this.bytePositionAt(offset).line;
  }

  /** Such as `manifests:3:14`. Go's column counts bytes, from 0. */
  goLocationAt(offset: number): string {
    const { line, column } = this.bytePositionAt(offset);
    return `${this.name}:${line}:${column - 1}`;
  }

  positionAt(offset: number): Position {
    const position = this.bytePositionAt(offset);
    if (this.isAscii) return position;
    return remembered(this.positions, offset, () => ({
      line: position.line,
      column: toText(this.bytes.slice(offset - position.column + 1, offset)).length + 1,
    }));
  }

  private bytePositionAt(offset: number): Required<Position> {
    this.lines ??= new Lines(this.bytes);
    return this.lines.positionOf(Math.min(offset, this.bytes.length));
  }
}
