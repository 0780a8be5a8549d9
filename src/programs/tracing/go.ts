import { fromRoot, isWithin } from '../../functions/sources.ts';
import type { Bundle } from '../../support/bundle.ts';
import { remembered } from '../../support/remembered.ts';
import { type Span, TRACE_DESCRIPTOR, type Tracing } from './tracer.ts';

/** A file for the main package of a program that is built with `-cover`. It answers with Go's own two records. */
export const GO_TRACER = `package main

import (
	crosscheckBytes "bytes"
	crosscheckFmt "fmt"
	crosscheckOS "os"
	crosscheckCoverage "runtime/coverage"
)

func init() {
	go func() {
		channel := crosscheckOS.NewFile(${TRACE_DESCRIPTOR}, "trace")
		for {
			if _, err := channel.Read(make([]byte, 1)); err != nil {
				return
			}
			var blocks, counters crosscheckBytes.Buffer
			crosscheckCoverage.WriteMeta(&blocks)
			crosscheckCoverage.WriteCounters(&counters)
			crosscheckCoverage.ClearCounters()
			crosscheckFmt.Fprintf(channel, "%x %x\\n", blocks.Bytes(), counters.Bytes())
		}
	}()
}
`;

export interface GoModule {
  readonly name: string;
  readonly folder: string;
}

/** The longest name first, since one module may lie within another. */
export function modulesIn(files: Bundle): GoModule[] {
  return [...files]
    .flatMap(([file, text]) => {
      const name = /(^|\/)go\.mod$/.test(file) ? /^module\s+"?([\w./~-]+)/m.exec(text)?.[1] : undefined;
      return name === undefined ? [] : { name, folder: fromRoot(file, '..') };
    })
    .sort((left, right) => right.name.length - left.name.length);
}

/** `go tool covdata` would take a process for each request, so the records are read here. */
export function spansInGoRecords(modules: readonly GoModule[]): Tracing['spansIn'] {
  return (answer) => {
    const [meta = '', counters = ''] = answer.split(' ');
    const counts = readCounters(new RecordReader(counters));
    const byFile = new Map<string, Span[]>();
    for (const { id, file, blocks } of readFunctions(new RecordReader(meta))) {
      const module = modules.find(({ name }) => isWithin(name, file));
      if (module === undefined) continue;
      const spans = remembered(byFile, fromRoot(module.folder, file.slice(module.name.length)), (): Span[] => []);
      for (const [index, [line = 0, column = 0, lastLine = 0, endColumn = 0]] of blocks.entries())
        spans.push([line, column - 1, lastLine, endColumn - 1, (counts.get(id)?.[index] ?? 0) > 0]);
    }
    return Object.fromEntries(byFile);
  };
}

interface GoFunction {
  /** The numbers of its package and of itself. */
  readonly id: string;
  /** Its package's import path, and its name. */
  readonly file: string;
  readonly blocks: readonly (readonly number[])[];
}

/** Where things are in version 1 of the records, which Go has written since 1.20. */
const META = { packageCount: 16, packageOffsets: 56 };
const PACKAGE = { functionCount: 40, functionOffsets: 44 };
const COUNTERS = { functionCount: 32, stringBytes: 40, argumentBytes: 44, strings: 48 };
const NUMBERS_PER_BLOCK = 5;

function readFunctions(record: RecordReader): GoFunction[] {
  return times(record.wordAt(META.packageCount), (index) => {
    const start = record.wordAt(META.packageOffsets + 8 * index);
    const count = record.wordAt(start + PACKAGE.functionCount);
    record.position = start + PACKAGE.functionOffsets + 4 * count;
    const strings = times(record.number(), () => record.text());
    return times(count, (own) => {
      record.position = start + record.wordAt(start + PACKAGE.functionOffsets + 4 * own);
      const [blockCount, , file] = [record.number(), record.number(), record.number()];
      const blocks = times(blockCount, () => times(NUMBERS_PER_BLOCK, () => record.number()));
      return { id: `${index} ${own}`, file: strings[file] ?? '', blocks };
    });
  }).flat();
}

/** Only functions that have run are there. */
function readCounters(record: RecordReader): Map<string, number[]> {
  const end = COUNTERS.strings + record.wordAt(COUNTERS.stringBytes) + record.wordAt(COUNTERS.argumentBytes);
  record.position = Math.ceil(end / 4) * 4;
  return new Map(
    times(record.wordAt(COUNTERS.functionCount), () => {
      const [count, id] = [record.number(), `${record.number()} ${record.number()}`];
      return [id, times(count, () => record.number())];
    }),
  );
}

/** It allocates nothing ahead, so a wrong count ends where the record does. */
function times<Item>(count: number, make: (index: number) => Item): Item[] {
  const items: Item[] = [];
  while (items.length < count) items.push(make(items.length));
  return items;
}

/** Throws if it is read past its end, or is of another version. */
class RecordReader {
  position = 0;
  readonly #bytes: Buffer;

  constructor(hex: string) {
    this.#bytes = Buffer.from(hex, 'hex');
    if (this.wordAt(4) !== 1) throw new Error('unknown version of coverage records');
  }

  wordAt(offset: number): number {
    return this.#bytes.readUInt32LE(offset);
  }

  /** In LEB128. */
  number(): number {
    for (let value = 0, scale = 1; ; scale *= 128) {
      const byte = this.#bytes.readUInt8(this.position++);
      value += (byte % 128) * scale;
      if (byte < 128) return value;
    }
  }

  text(): string {
    const length = this.number();
    this.position += length;
    return this.#bytes.toString('utf8', this.position - length, this.position);
  }
}
