import { isTracking, parameterPattern, withoutParameters } from './tracking.js';

/** Parameters that differ from one view of a page to the next. A link may need them, so only the hash ignores them. */
const VOLATILE_PARAMETER =
  parameterPattern(`[\\w-]*nonce [\\w-]*(?:csrf|xsrf)[\\w-]* _?token (?:authenticity|access|auth)_token form_?key sesskey
  [\\w-]*sess(?:ion)?[_-]?(?:id|key|token) _ cb cache_?bust(?:er)? no_?cache bust rand(?:om)? rnd _ts? itok
  sig signature hmac key-pair-id awsaccesskeyid x-amz-[\\w-]+ x-goog-[\\w-]+ _nc_\\w+ jwt`);

/** Names that are volatile only when their value is a Unix time or a hash: `v=2` and `t=90` mean something. */
const STAMPED =
  /^(?:v|ver|version|t|ts|time|timestamp|expires|s|sid|session|rev|hash)=(?:1\d{9}(?:\d{3})?|(?=\d*[a-f])[\da-f]{16,})$/i;
const SIGNED_POLICY = /^policy=eyJ/i;
/** On an image, any version is a cache buster. */
const IMAGE_VERSION = /^(?:(?:v|ver|version|t|ts|rev|hash)=.*|[\da-f]{8,})$/i;
const IMAGE_PATH = /\.(?:png|jpe?g|gif|webp|avif|svg|ico)$/i;

/** The rest of a word, from where a parameter starts in it. */
const PARAMETERS = /(?:\?\w|;jsessionid=)\S*/gi;
/** An inline destination, a reference definition or an autolink, up to its fragment. */
const DESTINATION = /(\]\(<?|\]: <?|<(?=https?:))((?:[^\s()<>#]|\([^\s()<>#]{0,200}\)){1,8192})/g;
const FENCE = /^(?:[ >]|[-*+] |\d+\. ){0,40}(`{3,}(?=[^`\n]*$)|~{3,})/gm;

/** Takes tracking parameters, nonces, sessions and cache busters out of a text's links and images, for hashing. */
export function stripTracking(markdown: string): string {
  const isInCode = codeFinder(markdown);
  let stripped = '';
  let copied = 0;
  let searched = 0;
  // Few words have parameters, so only those are searched for links.
  for (const { index, 0: rest } of markdown.matchAll(PARAMETERS)) {
    const space = markdown.slice(searched, index).lastIndexOf(' ');
    const start = searched + Math.max(space - ']:'.length, 0);
    searched = index + rest.length;
    const word = markdown.slice(start, searched);
    const bare = word.replace(
      DESTINATION,
      (_, opening: string, url: string) => opening + withoutParameters(url, isVolatile),
    );
    // A link inside a fenced block is an example, and a change to it is a change.
    if (bare === word || isInCode(index)) continue;
    stripped += markdown.slice(copied, start) + bare;
    copied = searched;
  }
  return stripped + markdown.slice(copied);
}

/** Tells whether a position is inside a fenced block. Positions must be asked about in order. */
function codeFinder(markdown: string): (position: number) => boolean {
  let fences: RegExpMatchArray[] | undefined;
  let next = 0;
  let open = '';
  return (position) => {
    fences ??= markdown.includes('```') || markdown.includes('~~~') ? [...markdown.matchAll(FENCE)] : [];
    for (; (fences[next]?.index ?? position) < position; next++) {
      const marks = fences[next][1];
      if (!open) open = marks;
      else if (marks.startsWith(open)) open = '';
    }
    return open !== '';
  };
}

function isVolatile(written: string, path: string): boolean {
  const parameter = written.replace(/^amp;/, '').replaceAll('\\', '');
  return (
    isTracking(parameter) ||
    VOLATILE_PARAMETER.test(parameter) ||
    SIGNED_POLICY.test(parameter) ||
    STAMPED.test(parameter) ||
    (IMAGE_VERSION.test(parameter) && IMAGE_PATH.test(path))
  );
}
