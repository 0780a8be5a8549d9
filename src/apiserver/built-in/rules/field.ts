import type { NameCheck } from '../../../languages/formats/names.ts';
import { isList, isObject, type Json, own } from '../../../manifests/json.ts';
import type { Path } from '../../../support/location.ts';
import { type Complaint, type FieldError, fieldError, fieldText } from '../../field-error.ts';
import { firstDifference } from './difference.ts';

/** The rules for one kind, or for one part of several. */
export type Rules = (field: Field) => void;

/** A place in an object that is being validated. Its methods record what the server would say against it. */
export class Field {
  readonly value: Json | undefined;
  /** What was here before an update. */
  readonly old: Json | undefined;
  readonly isUpdate: boolean;
  readonly #path: Path;
  readonly #errors: FieldError[];

  constructor(
    value: Json | undefined,
    old: Json | undefined,
    errors: FieldError[],
    path: Path = [],
    isUpdate = old !== undefined,
  ) {
    this.value = value;
    this.old = old;
    this.isUpdate = isUpdate;
    this.#path = path;
    this.#errors = errors;
  }

  at(...steps: Path): Field {
    const [value, old] = [steps.reduce(below, this.value), steps.reduce(below, this.old)];
    return new Field(value, old, this.#errors, [...this.#path, ...steps], this.isUpdate);
  }

  /** Go cannot tell the empty string from an absent one. */
  get isSet(): boolean {
    return this.value !== undefined && this.value !== '';
  }

  get text(): string {
    return typeof this.value === 'string' ? this.value : '';
  }

  get number(): number {
    return typeof this.value === 'number' ? this.value : 0;
  }

  get items(): Field[] {
    return isList(this.value) ? this.value.map((_, index) => this.at(index)) : [];
  }

  get keys(): string[] {
    return isObject(this.value) ? Object.keys(this.value) : [];
  }

  /** Tells whether it is there. */
  required(detail?: string): boolean {
    if (!this.isSet) this.refuse({ type: 'FieldValueRequired', detail });
    return this.isSet;
  }

  invalid(detail: string, value = this.value): void {
    this.refuse({ type: 'FieldValueInvalid', detail, ...(typeof value !== 'object' && { value }) });
  }

  forbidden(detail: string): void {
    this.refuse({ type: 'FieldValueForbidden', detail });
  }

  /** This and the next few let an absent value pass. */
  oneOf(...supported: readonly string[]): void {
    if (!this.isSet || supported.includes(this.text)) return;
    const detail = `supported values: ${supported.map((value) => `"${value}"`).join(', ')}`;
    this.refuse({ type: 'FieldValueNotSupported', value: this.value, detail });
  }

  named(check: NameCheck): void {
    if (this.isSet) for (const complaint of check(this.text)) this.invalid(complaint);
  }

  atLeast(minimum: number): void {
    if (typeof this.value === 'number' && this.value < minimum)
      this.invalid(`must be greater than or equal to ${minimum}`);
  }

  between(minimum: number, maximum: number): void {
    if (typeof this.value !== 'number' || (this.value >= minimum && this.value <= maximum)) return;
    this.invalid(`must be between ${minimum} and ${maximum}, inclusive`);
  }

  immutable(detail = 'field is immutable'): void {
    const inner = this.isUpdate ? firstDifference(this.old, this.value, this.#path) : undefined;
    if (inner === undefined) return;
    const where = inner.length > this.#path.length ? `, and ${fieldText(inner)} changes` : '';
    this.#errors.push(fieldError(inner, { type: 'FieldValueInvalid', detail: detail + where }, fieldText(this.#path)));
  }

  refuse(complaint: Complaint): void {
    this.#errors.push(fieldError(this.#path, complaint));
  }
}

/** Refuses each value that an earlier field has too. */
export function distinct(fields: readonly Field[]): void {
  const seen = new Set<Json | undefined>();
  for (const field of fields) {
    if (field.isSet && seen.has(field.value)) field.refuse({ type: 'FieldValueDuplicate', value: field.value });
    seen.add(field.value);
  }
}

/** The rule that some fields never change. Their paths are written with dots. */
export function immutable(...paths: readonly string[]): Rules {
  return (root) => {
    for (const path of paths) root.at(...path.split('.')).immutable();
  };
}

function below(value: Json | undefined, step: string | number): Json | undefined {
  if (typeof step === 'number') return isList(value) ? value[step] : undefined;
  return isObject(value) ? own(value, step) : undefined;
}
