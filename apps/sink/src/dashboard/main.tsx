import { render, type VNode } from 'preact';
import type { Overview } from '../overview.js';
import { ChangePage } from './documents/change.js';
import { DocumentPage } from './documents/document-page.js';
import { SearchPage } from './documents/search-page.js';
import { clock } from './format.js';
import { LivePage } from './live/live-page.js';
import { type Route, to, useRoute } from './routes.js';
import { RunsPage } from './runs/run-list.js';
import { RunPage } from './runs/run-page.js';
import { type Connection, useOverview } from './use-overview.js';

const CONNECTION_LABELS: Record<Connection, string> = {
  connecting: 'Connecting',
  live: 'Live',
  ended: 'Ended',
  disconnected: 'Disconnected',
};

const TABS = [
  { name: 'Overview', href: to.overview, views: [''] },
  { name: 'Runs', href: to.runs, views: ['runs'] },
  { name: 'Documents', href: to.documents(), views: ['documents', 'document', 'changes'] },
];

function App(): VNode {
  const { overview, connection } = useOverview();
  const route = useRoute();
  return (
    <>
      <header class="masthead">
        <img src="icon.svg" alt="" width="28" height="28" />
        <h1>pagemill</h1>
        <code class="corpus clip" title={overview?.corpus}>
          {overview?.corpus}
        </code>
        <nav>
          {TABS.map(({ name, href, views }) => (
            <a key={name} href={href} aria-current={views.includes(route.view) ? 'page' : undefined}>
              {name}
            </a>
          ))}
        </nav>
        <span class={`connection ${connection}`} role="status">
          {CONNECTION_LABELS[connection]}
        </span>
      </header>
      {connection === 'disconnected' && (
        <p class="notice bad" role="alert">
          <strong>The server doesn’t answer.</strong> {overview && `These figures are from ${clock(overview.now)}. `}
          This page keeps trying.
        </p>
      )}
      {connection === 'ended' && overview && (
        <p class="notice">
          <strong>The process ended at {clock(overview.now)}.</strong> These are its last figures.
        </p>
      )}
      <main class={connection}>{overview && <View route={route} overview={overview} />}</main>
    </>
  );
}

function View({ route: { view, id, query }, overview }: { route: Route; overview: Overview }): VNode {
  if (view === 'runs' && id) return <RunPage key={id} id={id} host={query.host} overview={overview} />;
  if (view === 'runs') return <RunsPage key={overview.runs[0]?.run} overview={overview} />;
  if (view === 'documents') return <SearchPage q={query.q} host={query.host} />;
  if (view === 'document' && query.url) return <DocumentPage key={query.url} url={query.url} />;
  if (view === 'changes' && id) return <ChangePage seq={Number(id)} />;
  return <LivePage overview={overview} />;
}

render(<App />, document.body);
