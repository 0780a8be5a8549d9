import './forms.css';
import { type ReactNode, type RefObject, useEffect } from 'react';

interface ModalProps {
  /** To close it with. */
  ref: RefObject<HTMLDialogElement | null>;
  titleId: string;
  /** A request that has been sent cannot be called back, so meanwhile nothing may look as if it did that. */
  isBusy: boolean;
  onClose: () => void;
  children: ReactNode;
}

export function Modal({ ref, titleId, isBusy, onClose, children }: ModalProps): ReactNode {
  useEffect(() => ref.current?.showModal(), [ref]);
  return (
    <dialog
      ref={ref}
      className="card dialog"
      aria-labelledby={titleId}
      onKeyDown={(event) => event.key === 'Escape' && isBusy && event.preventDefault()}
      onCancel={(event) => isBusy && event.preventDefault()}
      onClose={onClose}
    >
      {children}
    </dialog>
  );
}
