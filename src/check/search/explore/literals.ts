import type { Schema } from '../../../apiserver/schema.ts';
import { quotedIn } from '../../../diagnostics/mocks/hints.ts';
import { languageOf } from '../../../languages/outline/tokens.ts';
import { type Json, jsonEqual } from '../../../manifests/json.ts';
import type { Covered } from '../../coverage/covered.ts';
import type { Plan } from '../../plan.ts';
import { numbersIn } from '../code/statements.ts';
import { type Edit, edited } from '../xrs/candidate.ts';
import { type Field, nameOfField, valuesOf } from '../xrs/fields.ts';
import type { Frontier } from './frontier.ts';

/** The part of the budget after which the other ways of searching have their turn. */
const SHARE = 0.6;

/**
 * A real function does not tell what it compared. So while changed code of one is unreached, the fields are given the
 * constants on its line and on those of the conditions around it.
 */
export async function tryLiterals(frontier: Frontier, plan: Plan, schema: Schema): Promise<void> {
  for (const [id, covered] of frontier.changed) {
    if (covered.reached || languageOf(covered.file) === undefined) continue;
    const lines = linesAround(plan, covered);
    for (const edit of editsFor(frontier.fields, [covered.branch ?? '', ...lines])) {
      if (frontier.changed.get(id)?.reached || !frontier.hasBudget(SHARE)) break;
      // The XR that has got nearest to it, which an earlier edit may have brought.
      const nearest = lines
        .map((line) => frontier.hosts.filter((host) => host.lines.has(line)))
        .find(({ length }) => length > 0);
      const host = frontier.richest(nearest);
      if (host) await frontier.try(edited(host.candidate, [edit], schema));
    }
  }
}

/** A line, and then those that it is indented under. */
function linesAround(plan: Plan, { side, file, line }: Covered): string[] {
  const above = (plan[side]?.bundle.get(file) ?? '').split('\n').slice(0, line).reverse();
  let depth = Number.POSITIVE_INFINITY;
  return above.flatMap((text) => {
    const indent = text.search(/\S/);
    if (indent < 0 || indent >= depth) return [];
    // What decides is then on an earlier line at the same depth: a `switch`, an `if`, or the start of a long condition.
    depth = /^\s*(\}? ?else|elif|case|default|\))/.test(text) ? indent + 1 : indent;
    return text.trim();
  });
}

/** First the fields that allow one of the texts, then those that the lines name in any spelling, and then all others. */
function editsFor(fields: readonly Field[], lines: readonly string[]): Edit[] {
  const plain = (name: string): string => name.toLowerCase().replaceAll(/[_-]/g, '');
  const words = new Set(lines.flatMap((line) => line.match(/\w+/g) ?? []).map(plain));
  const names = new Set(fields.flatMap(({ path }) => path));
  const texts = [...new Set(lines.flatMap(quotedIn))].filter((text) => /^[^\s{}%]+$/.test(text) && !names.has(text));
  const numbers = numbersIn({ text: '', isLine: true, expanded: lines });
  const ranked = fields.flatMap((field) => {
    const isNamed = words.has(plain(nameOfField(field)));
    const choices = field.schema?.enum ?? [];
    const usual = valuesOf(field, { texts: [], numbers: [] });
    const rankOf = (value: Json | undefined): number | undefined => {
      if (typeof value === 'string' && choices.includes(value) && texts.includes(value)) return 0;
      if (isNamed) return field.schema?.type === 'object' ? 2 : 1;
      return usual.some((other) => jsonEqual(other, value)) ? undefined : 3;
    };
    const listed = choices.filter((choice) => typeof choice === 'string' && texts.includes(choice));
    return [...listed, ...valuesOf(field, { texts, numbers })].flatMap((value) => {
      const rank = rankOf(value);
      return rank === undefined ? [] : { rank, edit: { path: field.path, value } };
    });
  });
  return ranked.sort((left, right) => left.rank - right.rank).map(({ edit }) => edit);
}
