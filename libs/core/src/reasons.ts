/** All that pagemill knows of one reason why a URL gave no document, or lost the one that it had. */
export interface ReasonRow {
  /** What becomes of a URL that has no stored document. */
  outcome: 'failed' | 'skipped' | 'removed';
  /** A stored document is removed. Any other failure or skip keeps it. */
  removes?: true;
  /** It may pass, so a run tries again. */
  retried?: true;
  /** It tells of the whole host, so it keeps its name when the request was for robots.txt. */
  ofHost?: true;
  /** The run ended before it asked, which says nothing about the page. */
  neverAsked?: true;
  /** The page may have links that a crawl has not seen, so that crawl is no ground for pruning. */
  hidesLinks: boolean;
  meaning: string;
  cure?: string;
}

const ROWS = {
  'not-found': {
    outcome: 'failed',
    removes: true,
    hidesLinks: false,
    meaning: 'HTTP 404, for a page that is not stored',
    cure: 'Correct the source and run with `--prune`, or `remove --url`.',
  },
  gone: {
    outcome: 'failed',
    removes: true,
    hidesLinks: false,
    meaning: 'HTTP 410, for a page that is not stored',
    cure: 'Correct the source and run with `--prune`, or `remove --url`.',
  },
  unauthorized: {
    outcome: 'failed',
    hidesLinks: false,
    meaning: 'HTTP 401',
    cure: 'Give the host a header with `--header` or `--sites`.',
  },
  forbidden: {
    outcome: 'failed',
    hidesLinks: false,
    meaning: 'HTTP 403',
    cure: 'Check the credentials, and whether the site admits your `--user-agent` and address.',
  },
  'rate-limited': {
    outcome: 'failed',
    retried: true,
    hidesLinks: true,
    meaning: 'HTTP 429',
    cure: 'Lower `--host-rate`.',
  },
  'server-error': {
    outcome: 'failed',
    retried: true,
    hidesLinks: true,
    meaning: 'HTTP 5xx',
    cure: 'Retry later.',
  },
  'http-error': {
    outcome: 'failed',
    hidesLinks: true,
    meaning: 'any other status that gives no page',
    cure: 'The message has the status.',
  },
  timeout: {
    outcome: 'failed',
    retried: true,
    ofHost: true,
    hidesLinks: true,
    meaning: 'no whole answer within `--timeout`',
    cure: 'Raise `--timeout`, or lower `--host-concurrency`.',
  },
  connection: {
    outcome: 'failed',
    retried: true,
    ofHost: true,
    hidesLinks: true,
    meaning: 'refused, unreachable or lost',
    cure: 'Check the port and the firewall from a worker.',
  },
  dns: {
    outcome: 'failed',
    retried: true,
    ofHost: true,
    hidesLinks: true,
    meaning: 'the name does not resolve',
    cure: "Check the spelling, and the workers' resolver.",
  },
  tls: {
    outcome: 'failed',
    ofHost: true,
    hidesLinks: true,
    meaning: 'no trusted, secure connection',
    cure: 'For a private authority, set `NODE_EXTRA_CA_CERTS` on the workers.',
  },
  proxy: {
    outcome: 'failed',
    retried: true,
    ofHost: true,
    hidesLinks: true,
    meaning: 'the proxy is away, or refused',
    cure: 'Check `HTTP_PROXY`, `HTTPS_PROXY` and `NO_PROXY` on the workers.',
  },
  'private-address': {
    outcome: 'failed',
    ofHost: true,
    hidesLinks: true,
    meaning: 'the host has a private, loopback or link-local address',
    cure: '`--allow-private` on the process that fetches. Link-local stays closed.',
  },
  'robots-unavailable': {
    outcome: 'failed',
    retried: true,
    hidesLinks: true,
    meaning: 'robots.txt could not be read, which forbids the site for now',
    cure: 'Retry later. On your own site, `--ignore-robots`.',
  },
  truncated: { outcome: 'failed', retried: true, hidesLinks: true, meaning: 'the body ended early', cure: 'Retry.' },
  'too-many-redirects': {
    outcome: 'failed',
    hidesLinks: false,
    meaning: 'more than 10 redirects, or a loop',
    cure: 'Often a site that wants a login, or a cookie that a script sets: send it as a header.',
  },
  'bad-redirect': {
    outcome: 'failed',
    hidesLinks: true,
    meaning: 'a redirect with no location, or not an http(s) one',
    cure: 'Give the final URL in the source.',
  },
  'bad-response': {
    outcome: 'failed',
    hidesLinks: true,
    meaning: 'invalid HTTP, or corrupt compression',
    cure: 'Only the server can cure it.',
  },
  'bad-header': {
    outcome: 'failed',
    ofHost: true,
    hidesLinks: true,
    meaning: 'a header of yours that HTTP does not allow',
    cure: 'Correct it. Look for a line break in its variable.',
  },
  'bad-url': { outcome: 'failed', hidesLinks: true, meaning: 'not an http(s) URL', cure: 'Correct the source.' },
  aborted: { outcome: 'failed', hidesLinks: true, meaning: 'a program cancelled the request through its `signal`' },

  'bot-challenge': {
    outcome: 'failed',
    hidesLinks: true,
    meaning: 'a challenge stands in for the page',
    cure: 'Ask the site to admit your `--user-agent`.',
  },
  'login-wall': {
    outcome: 'failed',
    hidesLinks: false,
    meaning: 'a login form stands in for the page',
    cure: 'Send a cookie or token with `--header` or `--sites`.',
  },
  'consent-wall': {
    outcome: 'failed',
    hidesLinks: true,
    meaning: 'it only asks for consent to cookies',
    cure: "Accept in a browser, and send the site's consent cookie with `--header` or `--sites`.",
  },
  'soft-404': {
    outcome: 'failed',
    hidesLinks: false,
    meaning: 'HTTP 200, but the page says that it was not found',
    cure: 'Correct the source and run with `--prune`, or `remove --url`.',
  },
  'script-only': {
    outcome: 'failed',
    hidesLinks: false,
    meaning: 'it is empty until its scripts run',
    cure: 'Pass `--render auto`.',
  },
  'render-failed': {
    outcome: 'failed',
    hidesLinks: true,
    meaning: 'it crashed its tab, or lacks a file that it needs',
    cure: 'Open it in a browser, to see whether it works there.',
  },
  'no-browser': {
    outcome: 'failed',
    hidesLinks: true,
    meaning: 'the browser is missing, or did not start',
    cure: 'Install Chromium, or pass `--browser`.',
  },
  'no-content': {
    outcome: 'failed',
    hidesLinks: false,
    meaning: 'nothing was worth keeping, or `--selector` matched nothing',
    cure: 'Try `pagemill URL` with `--selector` or `--readability`.',
  },
  'invalid-content': {
    outcome: 'failed',
    hidesLinks: true,
    meaning: "the bytes can't be read, as with an undeclared legacy encoding",
    cure: 'Name the encoding with `--charset`. Drop `--strict`.',
  },
  'input-limit': {
    outcome: 'failed',
    hidesLinks: false,
    meaning: 'over a limit on size, nesting or time',
    cure: 'Raise `--max-input` or `--extract-timeout`.',
  },
  'output-limit': { outcome: 'failed', hidesLinks: true, meaning: 'too much Markdown', cure: 'Raise `--max-output`.' },
  'invalid-limits': {
    outcome: 'failed',
    hidesLinks: true,
    meaning: 'an extraction option is invalid',
    cure: 'Correct the option that the message names.',
  },
  crashed: {
    outcome: 'failed',
    hidesLinks: true,
    meaning: 'it ended its thread, or four workers in a row',
    cure: 'Give the workers more memory, or `remove --url`.',
  },
  unexpected: {
    outcome: 'failed',
    hidesLinks: true,
    meaning: 'a fault in pagemill',
    cure: 'Report it, with the page.',
  },
  'removal-held': {
    outcome: 'failed',
    hidesLinks: true,
    meaning: 'too many documents of one host, or of the corpus, would go at once',
    cure: 'If they are really gone, `--confirm-removals HOST`.',
  },
  'change-held': {
    outcome: 'failed',
    hidesLinks: true,
    meaning: 'it shrank to a small part of its size, or turned into the same text as other pages',
    cure: 'Look at the page. If it is right, `--confirm-changes HOST`.',
  },
  'no-history': {
    outcome: 'failed',
    hidesLinks: false,
    meaning: '`undo` found no earlier version to put back',
    cure: 'For the future, raise `--keep-history`.',
  },

  robots: {
    outcome: 'skipped',
    removes: true,
    hidesLinks: false,
    meaning: 'robots.txt disallows it',
    cure: 'On your own site, `--ignore-robots`.',
  },
  noindex: {
    outcome: 'skipped',
    removes: true,
    hidesLinks: false,
    meaning: 'the page asks not to be indexed',
    cure: 'On your own site, `--ignore-robots`.',
  },
  'unsupported-content': {
    outcome: 'skipped',
    hidesLinks: false,
    meaning: 'an image, an archive, or another type that gives no text',
    cure: '`--exclude` saves the request.',
  },
  duplicate: {
    outcome: 'skipped',
    hidesLinks: false,
    meaning: 'it redirects to a page that the run already has, or has the text of another',
  },
  'still-gone': {
    outcome: 'skipped',
    hidesLinks: false,
    meaning: 'HTTP 404 or 410, for a page whose document an earlier run removed',
    cure: '`--prune` once it has left its source.',
  },
  'changed-since': { outcome: 'skipped', hidesLinks: false, meaning: '`undo` left it alone: a later run changed it' },
  'temporary-redirect': {
    outcome: 'skipped',
    hidesLinks: true,
    meaning: 'a stored page redirects for now, and its document is kept',
    cure: 'None, unless it lasts: `status --stale`.',
  },
  'out-of-scope': {
    outcome: 'skipped',
    hidesLinks: false,
    meaning: 'in a crawl, it redirects outside the site or `--match`',
    cure: 'Widen `--match`, or add that site as a source.',
  },
  excluded: {
    outcome: 'skipped',
    hidesLinks: false,
    meaning: 'it was taken out with `remove`',
    cure: '`remove --undo`.',
  },
  superseded: { outcome: 'skipped', hidesLinks: true, meaning: 'a later answer settled its document first' },
  deadline: {
    outcome: 'skipped',
    neverAsked: true,
    hidesLinks: true,
    meaning: 'the run passed `--deadline` first',
    cure: 'The next refresh begins with the stalest pages.',
  },
  cancelled: {
    outcome: 'skipped',
    neverAsked: true,
    hidesLinks: true,
    meaning: 'the run was cancelled first',
    cure: 'Run it again.',
  },
  abandoned: {
    outcome: 'skipped',
    neverAsked: true,
    hidesLinks: true,
    meaning: 'the run was interrupted, and not resumed within a day',
    cure: 'Run it again.',
  },

  moved: { outcome: 'removed', hidesLinks: false, meaning: 'it redirects permanently, and the new page is stored' },
  pruned: { outcome: 'removed', hidesLinks: false, meaning: 'it left its source, in a run with `--prune`' },
  expired: { outcome: 'removed', hidesLinks: false, meaning: 'it has not answered well within `--expire-after`' },
  undone: { outcome: 'removed', hidesLinks: false, meaning: '`pagemill undo` of the run that added it' },
  'removed-by-hand': { outcome: 'removed', hidesLinks: false, meaning: '`pagemill remove`' },
} as const satisfies Record<string, ReasonRow>;

export type Reason = keyof typeof ROWS;

/** Some of the reasons. A name that has no row does not compile. */
export type ReasonsOf<Names extends Reason> = Names;

export const REASONS: Readonly<Record<Reason, ReasonRow>> = ROWS;

export function isReason(name: string): name is Reason {
  return Object.hasOwn(REASONS, name);
}

/** Whether a URL with this recorded reason was never requested. */
export function wasNeverAsked(reason = ''): boolean {
  return isReason(reason) && REASONS[reason].neverAsked === true;
}

/** Why a URL gave no document. */
export interface Refusal {
  reason: Reason;
  /** One line, free of credentials, header values and the page's text. */
  message: string;
}
