import './forms.css';
import { type ComponentProps, type ReactNode, useId } from 'react';
import { Callout } from './states.tsx';

/** Gives what was entered in a field, by its name, without spaces around it. */
export type Entered = (name: string) => string;

/** The part of a mutation that a form shows. */
export interface Progress {
  readonly isPending: boolean;
  readonly error: Error | null;
}

interface FormProps {
  progress: Progress;
  onSubmit: (entered: Entered, form: HTMLFormElement) => void;
  /** Its buttons. */
  actions: ReactNode;
  children?: ReactNode;
}

export function Form({ progress, onSubmit, actions, children }: FormProps): ReactNode {
  return (
    <form
      className="stack-tight"
      onSubmit={(event) => {
        event.preventDefault();
        const data = new FormData(event.currentTarget);
        const entered: Entered = (name) => ((data.get(name) ?? '') as string).trim();
        if (!progress.isPending) onSubmit(entered, event.currentTarget);
      }}
    >
      {children}
      {progress.error && <Callout tone="bad">{progress.error.message}</Callout>}
      {actions && <div className="row">{actions}</div>}
    </form>
  );
}

/** While it waits it is not `disabled`, which would drop the focus. */
export function Submit({
  progress,
  tone = 'primary',
  children,
}: {
  progress: Progress;
  tone?: string;
  children: ReactNode;
}): ReactNode {
  return (
    <button type="submit" className={`button ${tone}`} aria-disabled={progress.isPending}>
      {children}
    </button>
  );
}

interface Labelled {
  label: string;
  hint?: ReactNode;
}

function Field({
  label,
  hint,
  control,
}: Labelled & { control: (ids: { id: string; 'aria-describedby'?: string }) => ReactNode }): ReactNode {
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      {control({ id, 'aria-describedby': hint ? `${id}-hint` : undefined })}
      {hint && (
        <span id={`${id}-hint`} className="hint">
          {hint}
        </span>
      )}
    </div>
  );
}

export function TextField({ label, hint, ...input }: Labelled & ComponentProps<'input'>): ReactNode {
  const control = (ids: object): ReactNode => (
    <input className="input" autoComplete="off" autoCapitalize="off" spellCheck={false} {...ids} {...input} />
  );
  return <Field label={label} hint={hint} control={control} />;
}

interface ChoiceFieldProps extends Labelled, ComponentProps<'select'> {
  /** The label of each value. */
  choices: Readonly<Record<string, string>>;
}

export function ChoiceField({ label, hint, choices, ...select }: ChoiceFieldProps): ReactNode {
  const control = (ids: object): ReactNode => (
    <select className="input" {...ids} {...select}>
      {Object.entries(choices).map(([value, text]) => (
        <option key={value} value={value}>
          {text}
        </option>
      ))}
    </select>
  );
  return <Field label={label} hint={hint} control={control} />;
}
