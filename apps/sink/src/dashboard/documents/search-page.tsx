import type { ListedDocument, StoredDocument } from '@pagemill/corpus';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { whole } from '../../words.js';
import { ListEnd, Pending } from '../answers.js';
import { useAnswer, useList } from '../api.js';
import { Panel } from '../panel.js';
import { to } from '../routes.js';

interface Search {
  q?: string;
  host?: string;
}

export function SearchForm({ q = '', host }: Search): VNode {
  const [typed, setTyped] = useState(q);
  const search = (event: Event): void => {
    event.preventDefault();
    location.assign(to.documents({ q: typed.trim(), host }));
  };
  return (
    <form class="lookup" onSubmit={search}>
      <input
        type="search"
        aria-label="Find documents"
        placeholder="Words of a title, or any part of a URL"
        value={typed}
        onInput={(event) => setTyped(event.currentTarget.value)}
      />
      <button type="submit" class="button">
        Find
      </button>
    </form>
  );
}

export function SearchPage({ q, host }: Search): VNode {
  const documents = useList<ListedDocument>('documents', { q, host, limit: 50 });
  const isUrl = q !== undefined && /^https?:\/\/\S+$/i.test(q);
  const isUnlisted = isUrl && documents.value?.length === 0;
  return (
    <div class="row browse">
      <Panel title="Documents" note={host && `on ${host}`}>
        <SearchForm key={q} q={q} host={host} />
        <ul class="rows">
          {documents.value?.map(({ url, title }) => (
            <Found key={url} href={url} title={title ?? url} note={url} />
          ))}
          {isUrl && documents.value?.every(({ url }) => url !== q) && <LookedUp url={q} isAlone={isUnlisted} />}
        </ul>
        {!isUnlisted && <ListEnd list={documents} empty={q ? 'No title or URL has these words.' : 'There is none.'} />}
      </Panel>
      <HostList q={q} host={host} />
    </div>
  );
}

function Found({ href, title, note }: { href: string; title: string; note: string }): VNode {
  return (
    <li>
      <a class="pick" href={to.document(href)}>
        <strong>{title}</strong>
        <div class="note">{note}</div>
      </a>
    </li>
  );
}

/** A whole URL that is no document's own may redirect to one, or have failed. */
function LookedUp({ url, isAlone }: { url: string; isAlone: boolean }): VNode | null {
  const answer = useAnswer<StoredDocument>('documents/read', { url });
  const { value, error } = answer;
  if (value)
    return <Found href={url} title={value.metadata.title ?? value.url} note={`${url} leads to ${value.url}`} />;
  if (!isAlone) return null;
  if (error?.code === 'no-document') return <Found href={url} title="No document is stored: see why" note={url} />;
  return (
    <li>
      <Pending answer={answer} />
    </li>
  );
}

function HostList({ q, host: chosen }: Search): VNode {
  const hosts = useList<{ host: string; documents: number }>('hosts', { limit: 25 });
  return (
    <Panel title="Hosts" note={chosen && <a href={to.documents({ q })}>All hosts</a>}>
      <ul class="changes">
        {hosts.value?.map(({ host, documents }) => (
          <li key={host}>
            <a class="line pick" href={to.documents({ q, host })} title={host} aria-current={host === chosen}>
              <span class="clip">{host}</span>
              <b>{whole(documents)}</b>
            </a>
          </li>
        ))}
      </ul>
      <ListEnd list={hosts} empty="There is none." />
    </Panel>
  );
}
