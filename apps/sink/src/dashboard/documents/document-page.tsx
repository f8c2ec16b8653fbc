import { REASONS } from '@pagemill/core';
import type { DocumentVersion, StoredDocument, UrlStatus } from '@pagemill/corpus';
import { Fragment, type VNode } from 'preact';
import { ListEnd, Pending, Prose } from '../answers.js';
import { useAnswer, useList } from '../api.js';
import { moment } from '../format.js';
import { Empty, Panel } from '../panel.js';
import { to } from '../routes.js';
import { Expandable } from './change.js';
import { fieldsOf, MAX_CHARACTERS } from './content.js';

export function DocumentPage({ url }: { url: string }): VNode {
  const answer = useAnswer<StoredDocument>('documents/read', { url });
  const { value: document, error } = answer;
  if (!document && error?.code !== 'no-document') {
    return (
      <Panel title="Document">
        <Pending answer={answer} />
      </Panel>
    );
  }
  return (
    <>
      <section class="panel" aria-label="Document">
        <h2 class="title">{document ? (document.metadata.title ?? document.url) : 'No document is stored'}</h2>
        <p class="note">{document && document.url !== url ? `${url} leads to ${document.url}` : url}</p>
        <LastOutcome url={url} />
      </section>
      <History url={document?.url ?? url} />
      {document && <Stored document={document} />}
    </>
  );
}

function LastOutcome({ url }: { url: string }): VNode {
  const answer = useAnswer<UrlStatus>('documents/status', { url });
  if (!answer.value) return <Pending answer={answer} />;
  const { lastOutcome, waitingIn, excluded } = answer.value;
  const { reason, message } = lastOutcome ?? {};
  const cure = reason && REASONS[reason].cure;
  return (
    <div class="aside">
      {lastOutcome && (
        <p class="links">
          <span class={`badge ${lastOutcome.outcome}`}>{lastOutcome.outcome}</span>
          <span>{moment(Date.parse(lastOutcome.at))}</span>
          <a href={to.run(lastOutcome.run)}>Run {lastOutcome.run}</a>
        </p>
      )}
      {reason && (
        <p class="cure">
          <Prose text={`\`${reason}\`: ${message ?? REASONS[reason].meaning}. ${cure ?? ''}`} />
        </p>
      )}
      {waitingIn && <a href={to.run(waitingIn)}>It waits in run {waitingIn}</a>}
      {excluded && <Prose text="`pagemill remove` keeps it out." />}
      {!lastOutcome && !waitingIn && !excluded && 'No recent run has had this URL.'}
    </div>
  );
}

function History({ url }: { url: string }): VNode | null {
  const versions = useList<DocumentVersion>('documents/history', { url });
  if (!versions.value?.length && !versions.error) return null;
  return (
    <Panel title="History" note="open one to see what replaced it">
      <ul class="rows">
        {versions.value?.map(({ until, fetched }) => (
          <Expandable key={until} seq={until}>
            The version of {moment(Date.parse(fetched))} <span class="note">until change {until}</span>
          </Expandable>
        ))}
      </ul>
      <ListEnd list={versions} empty="" />
    </Panel>
  );
}

/** Its Markdown is shown, never rendered, so nothing in it can act or load. */
function Stored({ document }: { document: StoredDocument }): VNode {
  const { key, markdown, metadata, requestedUrl, meta, hash, fetched } = document;
  return (
    <Panel title="As it is stored" note={<code>{key}</code>}>
      <dl class="fields">
        {fieldsOf({ ...metadata, requestedUrl, meta, contentHash: hash, fetched }).map(([name, value]) => (
          <Fragment key={name}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </Fragment>
        ))}
      </dl>
      <pre class="markdown">{markdown.slice(0, MAX_CHARACTERS)}</pre>
      {markdown.length > MAX_CHARACTERS && <Empty>The document goes on. This is only its beginning.</Empty>}
    </Panel>
  );
}
