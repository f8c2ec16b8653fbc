import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Overview } from '../../overview.js';
import { SearchForm } from '../documents/search-page.js';
import { ago, withoutScheme } from '../format.js';
import { Empty, Panel } from '../panel.js';
import { to } from '../routes.js';

export function Changes({ changes, now }: { changes: Overview['changes']; now: number }): VNode {
  // The list stands still under the pointer or the focus, or nobody could pick from it during a run.
  const [held, hold] = useState<Overview['changes']>();
  const freeze = (): void => hold(held ?? changes);
  const release = (): void => hold(undefined);
  return (
    <Panel title="Recent changes" note={held && 'held while you choose'}>
      <SearchForm />
      {changes.length === 0 && <Empty>Documents appear here as they are written.</Empty>}
      <ul class="changes" onPointerEnter={freeze} onPointerLeave={release} onFocusIn={freeze} onFocusOut={release}>
        {(held ?? changes).map(({ seq, change, url, at }) => (
          <li key={seq}>
            <a class="line pick" title={url} href={change === 'added' ? to.document(url) : to.change(seq)}>
              <span class={`outcome ${change}`}>{change}</span>
              <span class="clip">{withoutScheme(url)}</span>
              <span class="note">{ago(at, now)}</span>
            </a>
          </li>
        ))}
      </ul>
    </Panel>
  );
}
