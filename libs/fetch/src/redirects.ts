import { cookieState } from './cookies.js';
import { type Failure, failure, type Redirect } from './fetched.js';
import { countdownOf, type FetchOptions, MAX_REDIRECTS } from './options.js';
import { publicUrl } from './urls.js';

export interface Arrival<Answer> {
  /** Where the last request went, without credentials. */
  url: string;
  redirected: boolean;
  fetched: Answer | Failure;
}

/**
 * Follows redirects hop by hop. Headers and credentials go to the first origin alone, validators to the first URL.
 * A loop is a URL that comes up again with the same cookies.
 */
export async function followRedirects<Answer extends { kind: string }>(
  start: URL,
  asked: FetchOptions,
  hop: (url: URL, options: FetchOptions) => Promise<Answer | Redirect>,
): Promise<Arrival<Answer>> {
  const options = { ...asked, countdown: countdownOf(asked) };
  let url = publicUrl(start);
  let answer = await hop(start, options);
  const visited = new Set([url + cookieState(options.cookies)]);
  const arrive = (fetched: Answer | Failure): Arrival<Answer> => ({
    url,
    redirected: url !== publicUrl(start),
    fetched,
  });
  while (isRedirect(answer)) {
    const { location, cookies } = answer;
    const visit = location + cookieState(cookies);
    if (visited.has(visit)) return arrive(failure('too-many-redirects', 'the redirects go round in a loop'));
    if (visited.size > MAX_REDIRECTS) {
      return arrive(failure('too-many-redirects', `there are more than ${MAX_REDIRECTS} redirects`));
    }
    url = location;
    visited.add(visit);
    const next = new URL(url);
    const home = next.origin === start.origin;
    if (home) Object.assign(next, { username: start.username, password: start.password });
    answer = await hop(next, {
      ...options,
      cookies,
      validators: undefined,
      headers: home ? options.headers : undefined,
    });
  }
  return arrive(answer);
}

function isRedirect(answer: { kind: string }): answer is Redirect {
  return answer.kind === 'redirect';
}
