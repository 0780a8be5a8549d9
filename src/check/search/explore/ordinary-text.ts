import { fieldAt } from '../../../functions/paths.ts';
import { fieldsReadBy, type Site } from '../code/sites.ts';
import { readsName } from '../code/statements.ts';
import { failureIn, type Trials } from '../trial.ts';
import { type Edit, edited } from '../xrs/candidate.ts';
import { type Field, nameOfField } from '../xrs/fields.ts';
import { FREE_TEXT, textFor } from '../xrs/samples.ts';
import { lengthened } from '../xrs/spellings.ts';
import type { Frontier } from './frontier.ts';

const NAMES = [FREE_TEXT, lengthened(FREE_TEXT)];
/** What people type where nothing tells them otherwise. */
const TEXTS = [...NAMES, '', 'Two Words'];
const MAX_FIELDS = 8;
const NAME = ['metadata', 'name'];

/** Looks for failures on ordinary values of the free text that changed code reads, the XR's name among it. */
export async function tryOrdinaryText(trials: Trials, frontier: Frontier, sites: readonly Site[]): Promise<void> {
  const changed = sites.filter(({ distance }) => distance === 0).map(({ statement }) => statement);
  const sound = frontier.hosts.filter(({ trial }) => trial.standing === 'old' && !failureIn(trial));
  const host = frontier.richest(sound)?.candidate;
  if (host === undefined) return;
  const fields = [...new Set(changed.flatMap((statement) => fieldsReadBy(statement, frontier.fields)))]
    .filter((field) => isFreeText(field) && fieldAt(host, field.path) !== undefined)
    .slice(0, MAX_FIELDS);
  const isNameRead = changed.some(readsName);
  // A resource that exists keeps its name, so only a new XR shows that the name is invalid.
  const setsName = changed.some(({ text }) => /\bname["']?\s*[:=]|> metadata_name$/.test(text));
  const tryEdits = async (edits: readonly Edit[]): Promise<void> => {
    const first = await trials.run(edited(host, edits));
    const trial = setsName && (await trials.failsAnew(first)) ? await trials.run(first.candidate) : first;
    const failure = failureIn(trial);
    // The host itself may fail by now, as a new XR, and then the text is not to blame.
    if (trial.standing === 'old' && failure && failure !== failureIn(await frontier.try(host)))
      frontier.contrived.push({ ...trial, effects: [failure] });
    // The base may refuse the value in only one of the fields.
    if (trial.standing !== 'old' && edits.length > 1 && frontier.hasBudget())
      for (const edit of edits) await tryEdits([edit]);
  };
  for (const value of TEXTS) {
    const paths = [...fields.map(({ path }) => path), ...(isNameRead && NAMES.includes(value) ? [NAME] : [])];
    if (paths.length > 0) await tryEdits(paths.map((path) => ({ path, value })));
  }
}

/** A field such as a CIDR block has a usual form, which no one leaves. */
function isFreeText(field: Field): boolean {
  const { schema } = field;
  return schema?.type === 'string' && schema.enum.length === 0 && textFor(nameOfField(field), schema) === FREE_TEXT;
}
