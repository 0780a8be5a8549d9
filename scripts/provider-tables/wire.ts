import { BinaryReader, BinaryWriter, WireType } from '@bufbuild/protobuf/wire';

/** A protobuf message, read by the numbers of its fields. The plugin protocol needs too few to generate code for. */
export class Message {
  readonly #fields = new Map<number, (Uint8Array | number)[]>();

  constructor(bytes: Uint8Array = new Uint8Array()) {
    const reader = new BinaryReader(bytes);
    while (reader.pos < reader.len) {
      const [field, type] = reader.tag();
      const values = this.#fields.get(field) ?? [];
      this.#fields.set(field, values);
      values.push(type === WireType.Varint ? Number(reader.int64()) : reader.bytes());
    }
  }

  number(field: number): number {
    return Number(this.#fields.get(field)?.[0] ?? 0);
  }

  bytes(field: number): Buffer {
    const [value] = this.#fields.get(field) ?? [];
    return Buffer.from(value instanceof Uint8Array ? value : []);
  }

  text(field: number): string {
    return this.bytes(field).toString();
  }

  message(field: number): Message {
    return new Message(this.bytes(field));
  }

  messages(field: number): Message[] {
    return (this.#fields.get(field) ?? []).map((value) => new Message(value as Uint8Array));
  }
}

/** A message whose fields are numbered from 1, and are all texts or messages. */
export function encode(...fields: readonly (string | Uint8Array)[]): Buffer {
  const writer = new BinaryWriter();
  for (const [index, value] of fields.entries())
    writer.tag(index + 1, WireType.LengthDelimited).bytes(typeof value === 'string' ? Buffer.from(value) : value);
  return Buffer.from(writer.finish());
}
