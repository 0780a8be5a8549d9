import { isList, isObject, type Json, type JsonList, type JsonObject } from '../../manifests/json.ts';
import { UnsupportedError } from '../../support/errors.ts';
import type { Path } from '../../support/location.ts';
import {
  type Complaint,
  type FieldError,
  type Findings,
  fieldError,
  fieldText,
  invalid,
  noField,
  type Undecided,
} from '../field-error.ts';
import { fieldSchema, type Schema } from '../schema.ts';
import {
  checkCount,
  checkEnum,
  checkFormat,
  checkNumber,
  checkText,
  checkType,
  enforcedFormat,
  fieldName,
} from './keywords.ts';
import type { Revision } from './revision.ts';

/** Checks a value against the OpenAPI keywords of its schema. `base` is where the value is in its resource. */
export function validateOpenApi(value: Json, schema: Schema, revision: Revision | undefined, base: Path): Findings {
  const validator = new Validator(base);
  validator.visit(value, schema, revision);
  const distinct = new Map(validator.errors.map((error) => [`${error.field}\n${error.message}`, error]));
  return { errors: [...distinct.values()], unsupported: validator.unsupported };
}

interface Attempt {
  readonly errors: readonly FieldError[];
  readonly effort: number;
}

class Validator {
  readonly errors: FieldError[] = [];
  readonly unsupported: Undecided[] = [];
  readonly #base: Path;
  readonly #path: (string | number)[] = [];
  /** The server's count of checks made. When no branch of `oneOf` or `anyOf` fits, it shows the one with the most. */
  #effort = 0;
  #branchDepth = 0;

  constructor(base: Path) {
    this.#base = base;
  }

  visit(value: Json, schema: Schema, revision: Revision | undefined): void {
    const outsideBranches = this.#branchDepth === 0;
    if (outsideBranches && revision?.isSettled) return;
    const [known, depth] = [this.errors.length, this.#path.length];
    try {
      this.#check(value, schema, revision);
    } catch (error) {
      // What is undecided in a branch leaves the whole choice undecided.
      if (!(error instanceof UnsupportedError && outsideBranches)) throw error;
      this.#path.length = depth;
      this.#branchDepth = 0;
      this.errors.length = known;
      const path = [...this.#base, ...this.#path];
      this.unsupported.push({ field: fieldText(path), path, message: error.message });
    }
    if (this.errors.length > known && revision?.isUnchanged) this.errors.length = known;
  }

  #check(value: Json, schema: Schema, revision: Revision | undefined): void {
    const wrongType = checkType(value, schema);
    this.#report(wrongType);
    if (this.#branchDepth > 0) this.#effort += effortOf(value, schema, wrongType === undefined);
    if (value !== null) this.#checkBranches(value, schema, revision);
    if (typeof value === 'string') {
      this.#report(checkText(value, schema));
      this.#report(checkFormat(value, schema));
    } else if (typeof value === 'number') {
      for (const complaint of checkNumber(value, schema)) this.#report(complaint);
    } else if (isList(value)) {
      this.#checkItems(value, schema, revision);
    } else if (isObject(value)) {
      this.#checkFields(value, schema, revision);
    }
    this.#report(checkEnum(value, schema));
  }

  #checkItems(items: JsonList, schema: Schema, revision: Revision | undefined): void {
    const itemSchema = schema.items;
    if (itemSchema !== undefined) {
      for (const [index, item] of items.entries()) this.#visitBelow(index, item, itemSchema, revision?.item(item));
    }
    this.#report(checkCount(items.length, schema.minItems, schema.maxItems, 'items'));
  }

  #checkFields(object: JsonObject, schema: Schema, revision: Revision | undefined): void {
    let count = 0;
    for (const name in object) {
      count++;
      const child = fieldSchema(schema, name);
      if (child !== undefined) {
        this.#visitBelow(name, object[name] as Json, child, revision?.field(name));
      } else if (schema.additionalProperties === false) {
        this.#report(invalid(name, `${this.#name()}.${name} in body is a forbidden property`));
      }
    }
    this.#report(checkCount(count, schema.minProperties, schema.maxProperties, 'properties'));
    for (const name of schema.required) {
      if (Object.hasOwn(object, name)) continue;
      this.errors.push(fieldError([...this.#base, ...this.#path, name], { type: 'FieldValueRequired' }));
    }
  }

  #visitBelow(step: string | number, value: Json, schema: Schema, revision: Revision | undefined): void {
    this.#path.push(step);
    this.visit(value, schema, revision);
    this.#path.pop();
  }

  #checkBranches(value: Json, { anyOf, oneOf, allOf, not }: Schema, revision: Revision | undefined): void {
    if (anyOf.length + oneOf.length + allOf.length === 0 && not === undefined) return;
    const attempt = (branch: Schema): Attempt => this.#attempt(value, branch, revision);
    if (anyOf.length > 0) {
      const attempts = anyOf.map(attempt);
      if (!attempts.some(fits)) this.#summarise('must validate at least one schema (anyOf)');
      this.#adopt(attempts.find(fits) ?? closest(attempts));
    }
    if (oneOf.length > 0) {
      const attempts = oneOf.map(attempt);
      const fitting = attempts.filter(fits);
      const found = fitting.length === 0 ? 'none valid' : `${fitting.length} valid alternatives`;
      if (fitting.length !== 1) this.#summarise(`must validate one and only one schema (oneOf). Found ${found}`);
      if (fitting.length <= 1) this.#adopt(fitting[0] ?? closest(attempts));
    }
    const required = allOf.map(attempt);
    for (const outcome of required) this.#adopt(outcome);
    if (!required.every(fits)) {
      this.#summarise(`must validate all the schemas (allOf)${required.some(fits) ? '' : '. None validated'}`);
    }
    if (not !== undefined && fits(attempt(not))) this.#summarise('must not validate the schema (not)');
  }

  #attempt(value: Json, branch: Schema, revision: Revision | undefined): Attempt {
    const [known, effortBefore] = [this.errors.length, this.#effort];
    this.#branchDepth++;
    this.#check(value, branch, revision);
    this.#branchDepth--;
    const effort = this.#effort - effortBefore;
    this.#effort = effortBefore;
    return { errors: this.errors.splice(known), effort };
  }

  #adopt({ errors, effort }: Attempt): void {
    for (const error of errors) this.errors.push(error);
    this.#effort += effort;
  }

  #summarise(failure: string): void {
    const complaint = invalid('', `${JSON.stringify(this.#name())} ${failure}`);
    this.errors.push(fieldError([...this.#base, ...this.#path], complaint, fieldText(this.#base)));
  }

  #report(complaint: Complaint | undefined): void {
    if (complaint === undefined) return;
    const detail = complaint.detail?.replace(fieldName, () => this.#name());
    this.errors.push(fieldError([...this.#base, ...this.#path], { ...complaint, detail }));
  }

  #name(): string {
    const name = fieldText(this.#path);
    return name === noField ? '' : name;
  }
}

function fits({ errors }: Attempt): boolean {
  return errors.length === 0;
}

function closest(attempts: readonly Attempt[]): Attempt {
  return attempts.reduce((best, attempt) => (attempt.effort > best.effort ? attempt : best));
}

function effortOf(value: Json, schema: Schema, typeFits: boolean): number {
  if (value === null) return Number(typeFits);
  const hasFormat = enforcedFormat(schema) !== undefined;
  const onType = schema.type !== undefined || schema.intOrString || hasFormat ? 1 + Number(typeFits) : 0;
  const onEveryValue = 4;
  if (typeof value === 'string') return onEveryValue + onType + 1 + Number(hasFormat);
  if (typeof value === 'number' || isList(value)) return onEveryValue + onType + 2;
  return onEveryValue + onType + Number(isObject(value));
}
