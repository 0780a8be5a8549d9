import type {
  Credentials,
  Keyed,
  Requirements,
  ResourceSelector,
  Resources,
  RunFunctionRequest,
  RunFunctionResponse,
} from '../../functions/protocol.ts';
import { type JsonObject, jsonEqual, mapValues, setOwn } from '../../manifests/json.ts';
import { InputError } from '../../support/errors.ts';
import type { CredentialSource, Step } from '../composition.ts';
import type { ObjectStore } from '../reconcile/object-store.ts';
import { secretData } from '../reconcile/observe.ts';
import { findSchema } from './required-schemas.ts';

const MAX_ITERATIONS = 5;

/** Where a step's requirements are looked up. */
export interface Cluster {
  readonly store: ObjectStore;
  /** OpenAPI v3 documents. */
  readonly schemas: readonly JsonObject[];
}

type Answers = Pick<RunFunctionRequest, 'requiredResources' | 'extraResources' | 'requiredSchemas'>;

/** Calls a function again and again with what it asks for, until it asks for the same twice. */
export async function callUntilSatisfied(
  step: Step,
  request: RunFunctionRequest,
  cluster: Cluster,
  call: (request: RunFunctionRequest) => Promise<RunFunctionResponse>,
): Promise<RunFunctionResponse> {
  const { context: initialContext, ...constant } = request;
  let context = initialContext;
  let answers = answer(step, {}, cluster);
  let asked: Requirements | undefined;

  for (let iteration = 0; iteration <= MAX_ITERATIONS; iteration++) {
    const response = await call({ ...constant, ...answers, ...(context && { context }) });
    const isFatal = response.results?.some(({ severity }) => severity === 'SEVERITY_FATAL');
    if (isFatal || same(response.requirements, asked)) return response;

    const next = answer(step, response.requirements ?? {}, cluster);
    if (iteration === 0 && same(next, answers)) return response;
    [asked, answers, context] = [response.requirements, next, response.context];
  }
  throw new InputError(
    'requirements-unstable',
    `requirements didn't stabilize after the maximum number of iterations (${MAX_ITERATIONS})`,
  );
}

const same = (left: object | undefined, right: object | undefined): boolean =>
  jsonEqual(left as JsonObject | undefined, right as JsonObject | undefined);

function answer(step: Step, asked: Requirements, { store, schemas }: Cluster): Answers {
  const fetch = (selectors: Requirements['resources'] = {}): Keyed<Resources> =>
    mapValues(selectors, (selector) => {
      const items = objectsFor(step, selector, store).map((resource) => ({ resource }));
      return items.length > 0 ? { items } : {};
    });
  const answers = {
    requiredResources: fetch({ ...step.requiredResources, ...asked.resources }),
    extraResources: fetch(asked.extraResources),
    requiredSchemas: mapValues({ ...step.requiredSchemas, ...asked.schemas }, (selector) => {
      const openapiV3 = findSchema(schemas, selector);
      return openapiV3 ? { openapiV3 } : {};
    }),
  };
  return Object.fromEntries(Object.entries(answers).filter(([, found]) => Object.keys(found).length > 0));
}

function objectsFor(step: Step, selector: ResourceSelector, store: ObjectStore): readonly JsonObject[] {
  const found = store.select(selector);
  return found.length > 0 ? found : store.standInsFor(selector, step);
}

/** What a step wanted and the cluster does not have, whether or not it got a stand-in. */
export function unmetRequirements(step: Step, asked: Requirements | undefined, store: ObjectStore): ResourceSelector[] {
  return [step.requiredResources, asked?.resources, asked?.extraResources]
    .flatMap((selectors) => Object.values(selectors ?? {}))
    .concat(step.credentials.map(selectorOf))
    .filter((selector) => store.select(selector).length === 0);
}

export function selectorOf({ secret }: CredentialSource): ResourceSelector {
  return { apiVersion: 'v1', kind: 'Secret', namespace: secret.namespace, matchName: secret.name };
}

export class MissingCredentialError extends InputError {
  readonly selector: ResourceSelector;

  constructor(step: Step, source: CredentialSource) {
    const { name, secret } = source;
    super(
      'missing-credential',
      `cannot get Composition pipeline step "${step.name}" credential "${name}" from Secret: Secret "${secret.name}" not found`,
      step.locate(['credentials']),
    );
    this.selector = selectorOf(source);
  }
}

export function credentialsOf(step: Step, store: ObjectStore): Keyed<Credentials> | undefined {
  if (step.credentials.length === 0) return undefined;
  const credentials: Record<string, Credentials> = {};
  for (const source of step.credentials) {
    const [secret] = objectsFor(step, selectorOf(source), store);
    if (secret === undefined) throw new MissingCredentialError(step, source);
    const data = secretData(secret);
    setOwn(credentials, source.name, { credentialData: data ? { data } : {} });
  }
  return credentials;
}
