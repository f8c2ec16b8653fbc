import { REASONS, type Reason } from '@pagemill/core';
import type { Outcome, OutcomeRecord } from '@pagemill/corpus';
import type { VNode } from 'preact';
import { type Place, refreshCommand, removeCommand, retryCommand } from '../../commands.js';
import type { RunView } from '../../overview.js';
import { count, whole } from '../../words.js';
import { ListEnd, Pending, Prose } from '../answers.js';
import { useList } from '../api.js';
import { Command } from '../command.js';
import { Panel } from '../panel.js';
import { to } from '../routes.js';

const SHOWN_HOSTS = 8;
const FIRST_URLS = 20;

interface Group {
  outcome: Outcome;
  reason: Reason;
  count: number;
  hosts: { host: string; count: number }[];
}

interface ReasonsProps {
  run: RunView;
  /** Only this host's URLs. */
  host?: string;
  place: Place;
}

/** Every failed or skipped URL of a run, by reason and by host. */
export function Reasons(props: ReasonsProps): VNode {
  const { run, host } = props;
  const answer = useList<Group>(`runs/${run.run}/reasons`);
  const groups = ['failed', 'skipped'].flatMap((kind) => answer.value?.filter(({ outcome }) => outcome === kind) ?? []);
  const totals = new Map<string, number>();
  for (const each of groups.flatMap(({ hosts }) => hosts))
    totals.set(each.host, (totals.get(each.host) ?? 0) + each.count);
  const chooser = (
    <select
      aria-label="Host"
      value={host ?? ''}
      onChange={(event) => location.assign(to.run(run.run, event.currentTarget.value))}
    >
      <option value="">All hosts</option>
      {[...totals]
        .sort(([, a], [, b]) => b - a)
        .map(([name, amount]) => (
          <option key={name} value={name}>
            {name} ({whole(amount)})
          </option>
        ))}
    </select>
  );
  return (
    <Panel title="Failed and skipped" note={chooser}>
      <Pending answer={answer} />
      {groups
        .map((group) => (host ? onHost(group, host) : group))
        .filter((group) => group.count > 0)
        .map((group) => (
          <ReasonGroup key={`${group.outcome} ${group.reason}`} group={group} {...props} />
        ))}
    </Panel>
  );
}

function onHost(group: Group, host: string): Group {
  const hosts = group.hosts.filter((each) => each.host === host);
  return { ...group, hosts, count: hosts[0]?.count ?? 0 };
}

function ReasonGroup({ group, ...props }: ReasonsProps & { group: Group }): VNode {
  const { run, host } = props;
  const { outcome, reason, hosts } = group;
  const { meaning, cure } = REASONS[reason];
  const urls = useList<OutcomeRecord>(`runs/${run.run}/outcomes`, { outcome, reason, host, limit: FIRST_URLS });
  const records = urls.value ?? [];
  return (
    <section class="group" aria-label={`${outcome} as ${reason}`}>
      <div>
        <h3>
          <span class={`badge ${outcome}`}>
            {whole(group.count)} {outcome}
          </span>{' '}
          <code>{reason}</code>
        </h3>
        <p class="note">
          <Prose text={meaning} />
        </p>
        {cure && (
          <p class="cure">
            <Prose text={cure} />
          </p>
        )}
        <div class="chips">
          {hosts.slice(0, SHOWN_HOSTS).map((each) => (
            <a key={each.host} class="button" href={to.run(run.run, each.host)}>
              {each.host} <b>{whole(each.count)}</b>
            </a>
          ))}
          {hosts.length > SHOWN_HOSTS && <span class="note">and more hosts</span>}
        </div>
        <Cures group={group} listed={records.slice(0, FIRST_URLS).map(({ url }) => url)} {...props} />
      </div>
      <div>
        <ul class="rows urls">
          {records.map(({ url, message }, index) => (
            <li key={url}>
              {message && message !== records[index - 1]?.message && (
                <p class="note">
                  <Prose text={message} />
                </p>
              )}
              <a href={to.document(url)}>{url}</a>
            </li>
          ))}
        </ul>
        <ListEnd list={urls} empty="None is on record yet." />
      </div>
    </section>
  );
}

function Cures({ group, listed, run, place }: ReasonsProps & { group: Group; listed: string[] }): VNode {
  const { outcome, reason, hosts } = group;
  const { cure, neverAsked } = REASONS[reason];
  const onlyHost = hosts.length === 1 ? hosts[0].host : undefined;
  const canRetry = outcome === 'failed' && run.kind !== 'undo';
  const which = listed.length < group.count ? `the first ${listed.length}` : count(listed.length, 'URL');
  const canRemove = listed.length > 0 && place.access.via !== 'server';
  return (
    <>
      {canRetry && <Command label="Try again" text={retryCommand(place, run.run, reason, onlyHost)} />}
      {neverAsked && <Command label="Ask for every page again" text={refreshCommand(place)} />}
      {canRemove && cure?.includes('`remove --url`') && (
        <details>
          <summary class="note">Or take {which} out of the corpus</summary>
          <Command label="No later run fetches them" text={removeCommand(place, listed)} />
        </details>
      )}
      {canRemove && reason === 'excluded' && (
        <Command label={`Let ${which} back in`} text={removeCommand(place, listed, '--undo')} />
      )}
    </>
  );
}
