import { type Dialect, isEarly } from './dialect.ts';

/** The objects that patches read and write. */
export type Slot = 'observedComposite' | 'desiredComposite' | 'environment' | 'observedResource' | 'desiredResource';

export interface Route {
  readonly from: Slot;
  readonly to: Slot;
  /** The part of the type's name that a field patch and a combine patch share, such as `FromComposite`. */
  readonly direction: string;
}

/** By patch type. */
type Routes = Readonly<Record<string, Route>>;

function both(direction: string, from: Slot, to: Slot): Routes {
  const route = { from, to, direction };
  return { [`${direction}FieldPath`]: route, [`Combine${direction}`]: route };
}

const ofResource: Routes = {
  ...both('ToComposite', 'observedResource', 'desiredComposite'),
  ...both('ToEnvironment', 'observedResource', 'environment'),
  ...both('FromComposite', 'observedComposite', 'desiredResource'),
  ...both('FromEnvironment', 'environment', 'desiredResource'),
};

// Crossplane filled the environment from the resource that it was rendering, and not from the one that existed.
const ofNativeResource: Routes = { ...ofResource, ...both('ToEnvironment', 'desiredResource', 'environment') };

const ofEarlyEnvironment: Routes = {
  ...both('ToEnvironment', 'observedComposite', 'environment'),
  ...both('FromEnvironment', 'environment', 'desiredComposite'),
};

const ofEnvironment: Routes = {
  ...both('FromComposite', 'observedComposite', 'environment'),
  ...both('ToComposite', 'environment', 'desiredComposite'),
  ToEnvironmentFieldPath: { from: 'observedComposite', to: 'environment', direction: 'ToEnvironment' },
  FromEnvironmentFieldPath: { from: 'environment', to: 'desiredComposite', direction: 'FromEnvironment' },
};

/** The types that a resource's patches may have. */
export function resourceRoutes(dialect: Dialect): Routes {
  return dialect === 'native' ? ofNativeResource : ofResource;
}

/** The types that `environment.patches` may have. */
export function environmentRoutes(dialect: Dialect): Routes {
  return isEarly(dialect) ? ofEarlyEnvironment : ofEnvironment;
}
