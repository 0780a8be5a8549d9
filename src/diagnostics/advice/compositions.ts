import { builtins } from '../../functions/builtins.ts';
import { nearMiss } from '../../support/near-miss.ts';
import { choiceAmong } from './advice.ts';

/** Crosscheck's own messages are plain already, and lack only a fix. */
export function compositionFix(message: string): string | undefined {
  const [, mode] = /spec\.mode must be .*, not "(.*)"/.exec(message) ?? [];
  if (mode !== undefined) return choiceAmong(mode, ['Pipeline', 'Resources']);
  if (message.includes('needs a functionRef'))
    return 'Give the step this, indented like its "step":\n  functionRef: { name: FUNCTION }';
  const [, wanted] = /^The compositeTypeRef of .* is nearly (\{.*?\})/.exec(message) ?? [];
  if (wanted !== undefined) return `Write:\n  compositeTypeRef: ${wanted}`;
  if (/compositeTypeRef.* does not match/.test(message))
    return "Give the Composition's compositeTypeRef the apiVersion and kind of the XR, or correct the XR.";
  const [, name] = /unknown function "(.*?)" \(no Function manifest\)/.exec(message) ?? [];
  const names = builtins.map((builtin) => builtin.name);
  const meant =
    name &&
    nearMiss(
      name.replace(/^function-/, ''),
      names.map((known) => known.replace(/^function-/, '')),
    );
  return meant ? `Did you mean "function-${meant}"? If not, add its Function manifest.` : undefined;
}
