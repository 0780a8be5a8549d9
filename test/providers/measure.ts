/** Draws edits of one field each, and compares the verdict of a check with the Terraform provider's own plan. */
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { offline } from '../../scripts/provider-tables/offline.ts';
import { Plugin } from '../../scripts/provider-tables/plugin.ts';
import { Resource } from '../../scripts/provider-tables/resource.ts';
import { blockAt, scalarOf, withValues, wrapped } from '../../scripts/provider-tables/samples.ts';
import { kindsIn, toTerraform } from '../../scripts/provider-tables/upjet.ts';
import { readYamlStream } from '../../src/manifests/yaml/kubernetes.ts';
import { checkTemplates, codesOf } from '../support/check.ts';
import { managed } from '../support/manifests.ts';

const [cloud, binary, checkout, seed, count, ...repositories] = process.argv.slice(2);
if (repositories.length === 0) {
  console.error('Usage: CLOUD TERRAFORM_PROVIDER UPJET_CHECKOUT SEED COUNT REPOSITORY...');
  process.exit(2);
}

let randomState = Number(seed);
function pick(items) {
  randomState = (Math.imul(randomState, 1664525) + 1013904223) >>> 0;
  return items[Math.floor((randomState / 2 ** 32) * items.length)];
}

const textsIn = (folder, pattern) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && pattern.test(entry.name))
    .map((entry) => readFileSync(path.join(entry.parentPath, entry.name), 'utf8'));

function kindsUsed() {
  const mention = new RegExp(`(\\w+\\.)?${cloud}(?:\\.m)?\\.upbound\\.io/\\w+\\W+kind\\W+(\\w+)`, 'g');
  const texts = repositories.flatMap((folder) => textsIn(folder, /\.(ya?ml|k|tmpl|gotmpl|py)$/));
  const used = new Set(
    texts.flatMap((text) => [...text.matchAll(mention)].map(([, group, kind]) => (group ?? `${cloud}.`) + kind)),
  );
  return kindsIn(checkout).filter(({ group, kind }) => used.has(`${group}.${kind}`));
}

/** The maintainers' own examples. The tables are made with others, which are generated from Terraform's manual. */
function examples() {
  return textsIn(path.join(checkout, 'examples'), /\.yaml$/).flatMap((text) => {
    try {
      return readYamlStream(text).filter((document) => document?.spec?.forProvider);
    } catch {
      return [];
    }
  });
}

function toForProvider(block, parameters) {
  const entries = parameters.flatMap(({ name, terraformName, children, sensitive }) => {
    const value = block[terraformName];
    if (value == null || sensitive) return [];
    return [[name, children ? [value].flat().map((item) => toForProvider(item, children)) : value]];
  });
  return Object.fromEntries(entries);
}

/** Half of the draws are among the fields that the resource sets, since those are the ones that people edit. */
function drawField(resource, config, parameters, at = []) {
  const known = parameters.filter(
    ({ terraformName, sensitive }) => !sensitive && resource.nodeAt([...at, terraformName]),
  );
  const present = known.filter(({ terraformName }) => blockAt(config, at)?.[terraformName] != null);
  const field = pick(present.length > 0 ? pick([present, known]) : known);
  return field?.children
    ? drawField(resource, config, field.children, [...at, field.terraformName])
    : field && [at, field.terraformName];
}

function drawValue(node, current, { values, areChoices }) {
  if (current != null && !node.isRequired && pick([true, false, false, false])) return null;
  if (current == null) return wrapped(node, pick(values));
  if (Array.isArray(current)) {
    const other = drawValue({ ...node.item, isRequired: true }, current[0], { values, areChoices });
    return pick([[...current, other], [other, ...current.slice(1)], current.length > 1 ? current.slice(1) : [other]]);
  }
  if (typeof current === 'object') return { ...current, [pick([...Object.keys(current), 'team'])]: pick(values) };
  if (typeof current === 'boolean') return !current;
  if (typeof current === 'number') return pick([current * 2, current + 1, Math.floor(current / 2)]);
  if (areChoices) return pick(values);
  const number = pick([...current.matchAll(/\d+/g)]);
  if (!number) return `${current}x`;
  return (
    current.slice(0, number.index) +
    Math.abs(Number(number[0]) + pick([1, -1])) +
    current.slice(number.index + number[0].length)
  );
}

/** Gives nothing for an edit that is none, or that the provider's validation refuses. */
async function drawEdit(plugin, kind, given) {
  const { terraformType: type, parameters } = kind;
  const resource = new Resource(plugin, type, plugin.schemaOf(type));
  const before = await resource.filled([], toTerraform(given, parameters, resource.schema));
  const [at, name] = drawField(resource, before, parameters) ?? [];
  const samples = name && (await resource.samplesAt(at))[name];
  if (!samples || scalarOf(resource.nodeAt([...at, name])).fields) return undefined;
  const current = blockAt(before, at)?.[name];
  const value = drawValue(resource.nodeAt([...at, name]), current, samples);
  if (JSON.stringify(value) === JSON.stringify(current)) return undefined;
  const after = withValues(await resource.opened(before, at), at, { [name]: value });
  const [faults, faultsAfter] = [
    await plugin.validate(type, resource.schema, before),
    await plugin.validate(type, resource.schema, after),
  ];
  if (faultsAfter.length > faults.length) return undefined;
  const title = `${kind.kind}.${kind.group} ${[...at, name].join('.')}: ${JSON.stringify(current)} to ${JSON.stringify(value)}`;
  return { resource, before, after, title };
}

async function isReplacedByPlan({ resource, before, after }) {
  const state = await resource.stateOf(before);
  const idle = state && (await resource.plan(state, before));
  const plan = idle && (await resource.plan(state, after));
  return plan?.replacing.some((field) => field !== 'id' && !idle.replacing.includes(field));
}

/** Without late initialisation, a field that is dropped reaches the plan. */
function check({ group, kind, parameters }, { before, after }) {
  const apiVersion = `${group === cloud ? '' : `${group}.`}${cloud}.upbound.io/v1beta1`;
  const spec = { managementPolicies: ['Observe', 'Create', 'Update', 'Delete'] };
  return checkTemplates(
    ...[before, after].map((config) => managed('it', toForProvider(config, parameters), { apiVersion, kind, spec })),
  );
}

const plugin = new Plugin(binary, await offline(cloud));
const totals = {
  edits: 0,
  replacing: 0,
  agreed: 0,
  falseAlarms: 0,
  missed: 0,
  missedWithWarning: 0,
  needlessWarnings: 0,
  noPlan: 0,
};
try {
  await plugin.start();
  const [kinds, documents, drawn] = [
    kindsUsed().filter(({ terraformType }) => plugin.schemaOf(terraformType)),
    examples(),
    new Set(),
  ];
  while (totals.edits < Number(count)) {
    const kind = pick(kinds);
    const own = documents.filter((each) => each.kind === kind.kind && each.apiVersion.startsWith(`${kind.group}.`));
    const edit = await drawEdit(plugin, kind, pick(own)?.spec.forProvider ?? {});
    if (!edit || drawn.has(edit.title)) continue;
    drawn.add(edit.title);
    const isReplaced = await isReplacedByPlan(edit);
    if (isReplaced === undefined) {
      totals.noPlan++;
      console.log(`no plan: ${edit.title}: ${plugin.lastError.replaceAll(/\s+/g, ' ')}`);
      continue;
    }
    const { verdict, only } = await check(kind, edit);
    const isWarned = codesOf(only).includes('may-force-replacement');
    const isHeld = verdict !== 'passed';
    const outcome =
      isHeld === isReplaced ? 'agreed' : isHeld ? 'falseAlarms' : isWarned ? 'missedWithWarning' : 'missed';
    totals.edits++;
    totals[outcome]++;
    totals.replacing += Number(isReplaced);
    totals.needlessWarnings += Number(isWarned && !isReplaced);
    if (outcome !== 'agreed' || isWarned)
      console.log(`${outcome === 'agreed' ? 'needless warning' : outcome}: ${edit.title}`);
  }
  console.log({ kinds: kinds.length, ...totals });
} finally {
  plugin.stop();
}
