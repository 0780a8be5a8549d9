import { checkEdit, composing } from '../../support/check.ts';
import { managed, xr, xrd } from '../../support/manifests.ts';

export const text = { type: 'string' };
export const flag = { type: 'boolean' };
export const defining = (properties, more = {}) => xrd({ spec: { properties, ...more } });
export const guarded = (condition, key = 'replica') => `{{- if ${condition} }}\n${managed(key)}\n{{- end }}`;
/** A resource whose key has actions in it. */
export const keyed = (key, forProvider?) => managed('KEY', forProvider).replace('KEY', key);
export const withDb = (...pieces) => composing(managed('db'), ...pieces);

/** Checks an edit to a Composition whose one example has an empty spec. */
export const checkComposition = (properties, before, after, more = {}, options?) =>
  checkEdit(
    { 'xrd.yaml': properties && defining(properties), 'xr.yaml': xr(), 'c.yaml': before, ...more },
    { 'c.yaml': after },
    options,
  );

export const heldIn = ({ groups }) => groups.filter(({ gate }) => gate !== 'pass').map(({ summary }) => summary);
export const generatedIn = ({ cases }) => cases.filter(({ generated }) => generated);
