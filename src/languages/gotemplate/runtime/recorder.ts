import type { JsonObject } from '../../../manifests/json.ts';
import { Lines } from '../../../manifests/yaml/lines.ts';
import { bisect } from '../../../support/bisect.ts';
import type { Path, Position } from '../../../support/location.ts';
import { remembered } from '../../../support/remembered.ts';
import { type Coverage, NO_COVERAGE } from '../../coverage.ts';
import { isAscii, toBytes, toText } from '../../go/bytes.ts';
import type { StringMap } from '../../go/value.ts';
import { coverageOf } from '../coverage/coverage.ts';
import { Decisions } from '../coverage/decisions.ts';
import type { Statement } from '../syntax/ast.ts';
import type { Run } from './run.ts';
import { WatchedMap } from './watched-map.ts';

/** A stretch of the output, and the statement that wrote it. */
interface Span {
  readonly start: number;
  readonly statement: Statement;
}

/** Watches one rendering: which statements run, what each decides and writes, and which keys of the data are missed. */
export class Recorder {
  readonly absent: { readonly path: Path; readonly position: Position }[] = [];
  readonly decisions = new Decisions();
  private readonly entered = new Set<Statement>();
  private readonly spans: Span[] = [];
  private run: Run | undefined;

  /** The data to render with. */
  watch(data: JsonObject): StringMap {
    return new WatchedMap(data, [], (path) => {
      const { run } = this;
      if (run) this.absent.push({ path, position: run.source.positionAt(run.frame?.site?.offset ?? 0) });
    });
  }

  enter(statement: Statement, run: Run): void {
    this.run = run;
    this.entered.add(statement);
    const start = run.finalLength;
    if (start !== undefined) this.spans.push({ start, statement });
  }

  /** Gives the place in the template that wrote each place in its output, which is bytes. */
  sourceMap(output: string): (position: Position) => Position | undefined {
    const lines = new Lines(output);
    const texts = new Map<number, { text: string; isPlain: boolean }>();
    return ({ line, column = 1 }) => {
      const start = lines.startOf(line) ?? output.length;
      const { text, isPlain } = remembered(texts, line, () => {
        const bytes = output.slice(start, lines.startOf(line + 1));
        return { text: toText(bytes), isPlain: isAscii(bytes) };
      });
      const before = text.slice(0, column - 1);
      const offset = Math.min(start + (isPlain ? before : toBytes(before)).length, output.length - 1);
      const span = this.spans[bisect(this.spans, (candidate) => candidate.start > offset) - 1];
      const within = span?.statement.kind === 'text' ? offset - span.start : 0;
      return span && this.run?.source.positionAt(span.statement.offset + within);
    };
  }

  coverage(): Coverage<number> {
    return this.run ? coverageOf(this.run, this.entered, this.decisions) : NO_COVERAGE;
  }
}
