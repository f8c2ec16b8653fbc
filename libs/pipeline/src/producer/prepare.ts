import { resolve } from 'node:path';
import { OptionError, parseHost, type SourceOptions } from '@pagemill/core';
import { openStore, readRunSummary, readSources, requireCorpus, type Store } from '@pagemill/corpus';
import { hostOf, isWebUrl, locate, normalizeTypedUrl, normalizeUrl, parseUrl } from '@pagemill/sources';
import { checkSourceOptions } from '../check-options.js';
import { RunError } from '../errors.js';
import { canBeReread, type Removal, type RunSource, type Seeds } from '../messages.js';
import { siteFor } from '../options.js';
import { addLogin, collectSecrets, loginOf, type Secrets, setCallerHeader, setHeader } from '../secrets.js';
import { failuresToRetry, requireRun } from './failures.js';
import type { SeedReader } from './read-seeds.js';
import type { IngestRequest, RemoveRequest, RunRequest, UndoRequest } from './requests.js';

/** A request, checked and turned into what the sink needs. */
export interface Prepared {
  sources: RunSource[];
  removal?: Removal;
  undoes?: string;
  /** The sources to read, by index. */
  toRead: number[];
  /** URLs that need no reading. */
  seeds?: Iterable<Seeds>;
  /** Equal for the same ones. */
  seedsDigest?: string;
}

export interface Preparing {
  corpus: string | Store;
  reader: SeedReader;
  /** Filled with the header values that the run needs. */
  secrets: Secrets;
  forCaller?: boolean;
}

/** The one host that a run's headers belong to. */
async function onlyHost(sources: RunSource[], reader: SeedReader): Promise<string> {
  const hosts = new Set<string>();
  for (const source of sources) {
    if (isWebUrl(source.location)) hosts.add(hostOf(source.location));
    else if (source.location === '-' && !reader.hasInput) hosts.add('standard input').add('');
    else {
      for await (const { urls } of reader.read(source)) {
        for (const url of urls) hosts.add(hostOf(url));
        if (hosts.size > 1) break;
      }
    }
  }
  if (hosts.size === 1) return [...hosts][0];
  throw new OptionError('`headers` is for sources on one site; give each host its own with `sites`');
}

async function ingestSources(request: IngestRequest, { reader, secrets, forCaller }: Preparing): Promise<RunSource[]> {
  const shared = checkSourceOptions(request.options ?? {});
  const locations = [...new Set(request.sources.map(locate))];
  if (locations.length === 0) throw new OptionError('name a source: a URL, a file, an s3:// object or -');
  if (request.name !== undefined && (locations.length > 1 || !request.name.trim())) {
    throw new OptionError('`name` names one source; ingest the others separately');
  }
  // Every list on standard input is one source, so these tags would mark the pages of the earlier lists too.
  if (request.name === undefined && locations.includes('-') && Object.keys(shared.tags ?? {}).length > 0) {
    throw new OptionError('`tags` mark a whole source, so a list on standard input needs its own `name`');
  }
  const sources = locations.map((given): RunSource => {
    const options = structuredClone(shared);
    const login = isWebUrl(given) ? loginOf(given) : undefined;
    if (login) addLogin(options, secrets, hostOf(given), login);
    const location = isWebUrl(given) ? normalizeUrl(given) : given;
    return { name: request.name ?? location, location, options };
  });
  if (Object.keys(request.headers ?? {}).length > 0) {
    const host = await onlyHost(sources, reader);
    const headers = checkSourceOptions({ sites: { [host]: { headers: request.headers } } }).sites?.[host].headers ?? {};
    const set = forCaller ? setCallerHeader : setHeader;
    for (const { options } of sources) {
      for (const [header, value] of Object.entries(headers)) set(options, secrets, host, header, value);
    }
  }
  return sources;
}

async function recordedSources(store: Store, overrides: SourceOptions = {}): Promise<RunSource[]> {
  const checked = checkSourceOptions(overrides);
  const sources = (await readSources(store)).map((source) => {
    const options = source.options as SourceOptions;
    const merged = { ...options, ...checked, sites: options.sites };
    for (const [host, site] of Object.entries(checked.sites ?? {})) {
      const before = siteFor(options, host);
      const headers = (before?.headers || site.headers) && { ...before?.headers, ...site.headers };
      merged.sites = { ...merged.sites, [host]: { ...before, ...site, headers } };
    }
    return { ...source, options: merged };
  });
  // A URL belongs to the first source that gives it, and only a crawl's job brings back its links.
  return sources.sort((a, b) => Number(b.options.crawl ?? false) - Number(a.options.crawl ?? false));
}

function pickSources(recorded: RunSource[], names: string[]): RunSource[] {
  const picked = names.flatMap((typed) => {
    const spellings = [typed, resolve(typed), normalizeUrl(parseUrl(typed) ?? 'http://invalid/')];
    const matches = recorded.filter(({ name, location }) => name === typed || spellings.includes(location));
    if (matches.length > 0) return matches;
    const known = recorded.slice(0, 10).map(({ name }) => name);
    throw new RunError(
      'nothing-to-do',
      `the corpus has no source named ${typed}; it has ${known.join(', ') || 'none'}`,
    );
  });
  return recorded.filter((source) => picked.includes(source));
}

function checkRemoval({ urls = [], hosts = [], sources = [], undo }: RemoveRequest, recorded: RunSource[]): Removal {
  if (urls.length + hosts.length + sources.length === 0) {
    throw new OptionError('say what to remove: `urls`, `hosts` or `sources`');
  }
  if (undo && sources.length > 0) throw new OptionError('to bring a source back, ingest it again');
  const identities = urls.map(normalizeTypedUrl);
  const names = pickSources(recorded, sources).map(({ name }) => name);
  return { urls: identities, hosts: hosts.map(parseHost), sources: names, undo };
}

async function checkUndo(store: Store, { run }: UndoRequest): Promise<string> {
  if (typeof run !== 'string') throw new OptionError('name the run to undo; pagemill status lists the runs');
  await requireRun(store, run);
  if ((await readRunSummary(store, run))?.kind !== 'remove') return run;
  const advice = 'remove the same again with `undo`, and refresh';
  throw new RunError('nothing-to-do', `run ${run} removed pages by hand, and erased their history; ${advice}`);
}

async function prepareFromCorpus(
  request: Exclude<RunRequest, IngestRequest>,
  corpus: string | Store,
): Promise<Prepared> {
  const store = typeof corpus === 'string' ? await openStore(corpus) : corpus;
  await requireCorpus(store);
  if (request.kind === 'undo') return { sources: [], toRead: [], undoes: await checkUndo(store, request) };
  const recorded = await recordedSources(store, request.kind === 'remove' ? {} : request.options);
  if (request.kind === 'remove') return { sources: [], toRead: [], removal: checkRemoval(request, recorded) };
  if (request.kind === 'retry') return { ...(await failuresToRetry(store, request, recorded)), toRead: [] };
  const sources = request.sources?.length ? pickSources(recorded, request.sources) : recorded;
  if (sources.length === 0) throw new RunError('nothing-to-do', `${store.location} has no sources; ingest one first`);
  return { sources, toRead: [...sources.keys()].filter((index) => canBeReread(sources[index])) };
}

export async function prepare(request: RunRequest, preparing: Preparing): Promise<Prepared> {
  const prepared =
    request.kind === 'ingest'
      ? await ingestSources(request, preparing).then((sources) => ({ sources, toRead: [...sources.keys()] }))
      : await prepareFromCorpus(request, preparing.corpus);
  for (const { options } of prepared.sources) collectSecrets(options, preparing.secrets);
  return prepared;
}
