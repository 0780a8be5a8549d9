// Written by "npm run kubernetes-tables" from Kubernetes v1.34.3.
import type { TypeTable } from '../types.ts';

/** By the first part of a type's name. Every table refers to types in `core`. */
export const loaders: Readonly<Record<string, () => Promise<{ default: TypeTable }>>> = {
  core: () => import('./core.json', { with: { type: 'json' } }),
  admissionregistration: () => import('./admissionregistration.json', { with: { type: 'json' } }),
  apiextensions: () => import('./apiextensions.json', { with: { type: 'json' } }),
  apiregistration: () => import('./apiregistration.json', { with: { type: 'json' } }),
  apps: () => import('./apps.json', { with: { type: 'json' } }),
  autoscaling: () => import('./autoscaling.json', { with: { type: 'json' } }),
  batch: () => import('./batch.json', { with: { type: 'json' } }),
  certificates: () => import('./certificates.json', { with: { type: 'json' } }),
  coordination: () => import('./coordination.json', { with: { type: 'json' } }),
  discovery: () => import('./discovery.json', { with: { type: 'json' } }),
  events: () => import('./events.json', { with: { type: 'json' } }),
  flowcontrol: () => import('./flowcontrol.json', { with: { type: 'json' } }),
  networking: () => import('./networking.json', { with: { type: 'json' } }),
  node: () => import('./node.json', { with: { type: 'json' } }),
  policy: () => import('./policy.json', { with: { type: 'json' } }),
  rbac: () => import('./rbac.json', { with: { type: 'json' } }),
  resource: () => import('./resource.json', { with: { type: 'json' } }),
  scheduling: () => import('./scheduling.json', { with: { type: 'json' } }),
  storage: () => import('./storage.json', { with: { type: 'json' } }),
};
