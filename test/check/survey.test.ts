import { expect, it } from 'vitest';
import { planCheck } from '../../src/check/plan.ts';
import { everyTargetOf } from '../../src/check/search/targets.ts';
import { survey } from '../../src/check/survey/survey.ts';
import { defaultFunctionSettings } from '../../src/engine/pipeline/function-settings.ts';
import { checkFiles, codesOf } from '../support/check.ts';
import { bundleOf, composition, environmentStep, templateStep, xr } from '../support/manifests.ts';
import { defining, guarded } from './search/support.ts';

async function surveyOf(files) {
  const plan = await planCheck({ head: bundleOf(files), settings: defaultFunctionSettings, snapshots: [] });
  return survey(plan, everyTargetOf(plan)[0], { onTrial: async () => {}, wantsExamples: true });
}

it('saves each example with its stand-ins, which no other XR gets', async () => {
  const files = {
    'xrd.yaml': defining({}),
    'xr.yaml': xr(),
    'c.yaml': composition([
      environmentStep('cluster'),
      templateStep(
        '{{- $env := index .context "apiextensions.crossplane.io/environment" }}',
        guarded('eq $env.stage "live"'),
        guarded('eq $env.stage "test"', 'scratch'),
      ),
    ]),
  };
  const saved = { ...files, ...Object.fromEntries((await surveyOf(files)).written) };
  expect(new Set((await surveyOf(saved)).lines.map(({ reachedBy }) => reachedBy))).toEqual(new Set(['examples']));

  const { verdict, cases } = await checkFiles(saved);
  const lacking = cases.filter((found) => codesOf(found).includes('missing-input')).map(({ id }) => id);
  expect([verdict, lacking]).toEqual(['passed', ['XApp/shop']]);
});
