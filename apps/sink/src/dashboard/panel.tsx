import type { ComponentChildren, VNode } from 'preact';

interface PanelProps {
  title: string;
  /** Shown beside the title. */
  note?: ComponentChildren;
  children: ComponentChildren;
}

export function Panel({ title, note, children }: PanelProps): VNode {
  return (
    <section class="panel" aria-label={title}>
      <header>
        <h2>{title}</h2>
        <div class="note">{note}</div>
      </header>
      {children}
    </section>
  );
}

/** For a panel whose figures come from the queue. */
export const QUEUE_AWAY = 'Unknown while Redis is away.';

export function Empty({ children }: { children: ComponentChildren }): VNode {
  return <p class="empty">{children}</p>;
}

/** Stands beside a figure that says the same, so a screen reader skips it. */
export function Meter({ share }: { share: number }): VNode {
  return (
    <span class="meter" aria-hidden="true">
      <span style={{ width: `${Math.min(1, share) * 100}%` }} />
    </span>
  );
}
