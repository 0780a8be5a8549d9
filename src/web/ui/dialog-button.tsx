import { type ReactNode, useId, useRef, useState } from 'react';
import { type Entered, Form, type Progress, Submit } from './form.tsx';
import { Modal } from './modal.tsx';

interface DialogProps {
  title: string;
  /** The label of the button that does it. */
  deed: string;
  isDangerous?: boolean;
  progress: Progress & { reset: () => void };
  /** The dialog closes once this has succeeded. */
  onSubmit: (entered: Entered) => Promise<unknown>;
  children: ReactNode;
}

/** A button that asks before it acts. */
export function DialogButton({
  label,
  look = 'button',
  ...dialog
}: DialogProps & { label: ReactNode; look?: string }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const open = (): void => {
    dialog.progress.reset();
    setOpen(true);
  };
  return (
    <>
      <button type="button" className={look} onClick={open}>
        {label}
      </button>
      {isOpen && <Dialog {...dialog} onClose={() => setOpen(false)} />}
    </>
  );
}

function Dialog({
  title,
  deed,
  isDangerous,
  progress,
  onSubmit,
  onClose,
  children,
}: DialogProps & { onClose: () => void }): ReactNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  const close = (): void => dialog.current?.close();
  const actions = (
    <>
      <button type="button" className="button pushed" disabled={progress.isPending} onClick={close}>
        Cancel
      </button>
      <Submit progress={progress} tone={isDangerous ? 'danger' : 'primary'}>
        {deed}
      </Submit>
    </>
  );
  return (
    <Modal ref={dialog} titleId={titleId} isBusy={progress.isPending} onClose={onClose}>
      {/* The form shows a failure. */}
      <Form progress={progress} actions={actions} onSubmit={(entered) => void onSubmit(entered).then(close, () => {})}>
        <h2 id={titleId}>{title}</h2>
        {children}
      </Form>
    </Modal>
  );
}
