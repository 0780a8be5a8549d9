import './forms.css';
import { Copy, Check as Tick } from 'lucide-react';
import { type ReactNode, useState } from 'react';

/** Text to paste elsewhere. A click selects all of it, for pages over plain HTTP, which get no clipboard. */
export function Copyable({ name, text }: { name: string; text: string }): ReactNode {
  const [copied, setCopied] = useState<string>();
  const copy = (): void => void navigator.clipboard.writeText(text).then(() => setCopied(text));
  return (
    <figure className="copyable" aria-label={name}>
      <code>{text}</code>
      {isSecureContext && (
        <button
          type="button"
          className="button quiet"
          aria-label={copied === text ? 'Copied' : 'Copy'}
          title="Copy"
          onClick={copy}
        >
          {copied === text ? <Tick /> : <Copy />}
        </button>
      )}
    </figure>
  );
}
