import type { CompositionFunction } from './function.ts';
import { goTemplating } from './releases/go-templating.ts';
import type { History } from './releases/history.ts';
import { kcl } from './releases/kcl.ts';
import { patchAndTransform } from './releases/patch-and-transform.ts';
import {
  autoReady,
  celFilter,
  cidr,
  environmentConfigs,
  extraResources,
  sequencer,
  statusTransformer,
} from './releases/small-functions.ts';

export interface Builtin {
  /** The last segment of the upstream package. */
  readonly name: string;
  /** The upstream release whose behaviour this one follows. */
  readonly version: string;
  /** The API group of its input, which identifies it when no Function manifest does. */
  readonly inputGroup: string;
  /** Without one, every release is taken to be like that one. */
  readonly history?: History;
  readonly load: () => Promise<{ readonly run: CompositionFunction }>;
}

export const builtins: readonly Builtin[] = [
  {
    name: 'function-auto-ready',
    version: 'v0.7.0',
    inputGroup: 'autoready.fn.crossplane.io',
    history: autoReady,
    load: () => import('./auto-ready/run.ts'),
  },
  {
    name: 'function-cel-filter',
    version: 'v0.2.0',
    inputGroup: 'cel.fn.crossplane.io',
    history: celFilter,
    load: () => import('./cel-filter/run.ts'),
  },
  {
    name: 'function-cidr',
    version: 'v0.7.0',
    inputGroup: 'cidr.fn.crossplane.io',
    history: cidr,
    load: () => import('./cidr/run.ts'),
  },
  {
    name: 'function-conditional-patch-and-transform',
    version: 'v0.4.0',
    inputGroup: 'conditional-pt.fn.crossplane.io',
    load: () => import('./patch-and-transform/conditional.ts'),
  },
  {
    name: 'function-environment-configs',
    version: 'v0.7.0',
    inputGroup: 'environmentconfigs.fn.crossplane.io',
    history: environmentConfigs,
    load: () => import('./environment-configs/run.ts'),
  },
  {
    name: 'function-extra-resources',
    version: 'v0.3.0',
    inputGroup: 'extra-resources.fn.crossplane.io',
    history: extraResources,
    load: () => import('./extra-resources/run.ts'),
  },
  {
    name: 'function-go-templating',
    version: 'v0.12.0',
    inputGroup: 'gotemplating.fn.crossplane.io',
    history: goTemplating,
    load: () => import('./go-templating/run.ts'),
  },
  {
    name: 'function-kcl',
    version: 'v0.12.2',
    inputGroup: 'krm.kcl.dev',
    history: kcl,
    load: () => import('./kcl/run.ts'),
  },
  {
    name: 'function-patch-and-transform',
    version: 'v0.10.0',
    inputGroup: 'pt.fn.crossplane.io',
    history: patchAndTransform,
    load: () => import('./patch-and-transform/run.ts'),
  },
  {
    name: 'function-sequencer',
    version: 'v0.6.0',
    inputGroup: 'sequencer.fn.crossplane.io',
    history: sequencer,
    load: () => import('./sequencer/run.ts'),
  },
  {
    name: 'function-status-transformer',
    version: 'v0.5.1',
    inputGroup: 'function-status-transformer.fn.crossplane.io',
    history: statusTransformer,
    load: () => import('./status-transformer/run.ts'),
  },
];
