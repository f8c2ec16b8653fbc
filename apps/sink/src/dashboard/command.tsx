import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Place } from '../commands.js';
import type { Overview } from '../overview.js';

/** Kept whole, since a line may otherwise break after its dashes. */
const FLAG = /(?<= )(--[a-z-]+)(?= )/;

export function placeOf({ corpus, access }: Overview): Place {
  return { corpus, access, base: new URL('.', location.href).href };
}

/** A click selects the whole command, since a page on plain HTTP may not write to the clipboard. */
export function Command({ label, text }: { label: string; text?: string }): VNode | null {
  const [copied, setCopied] = useState<string>();
  if (!text) return null;
  const copy = (): Promise<void> => navigator.clipboard.writeText(text).then(() => setCopied(text));
  return (
    <figure class="command">
      <figcaption class="note">
        {label}
        {text.includes('"$REDIS_PASSWORD"') && ' (set REDIS_PASSWORD first, percent-encoded)'}
      </figcaption>
      <pre>{text.split(FLAG).map((part, index) => (index % 2 ? <span key={index}>{part}</span> : part))}</pre>
      {isSecureContext && (
        <button type="button" class="button" onClick={copy}>
          {copied === text ? 'Copied' : 'Copy'}
        </button>
      )}
    </figure>
  );
}
