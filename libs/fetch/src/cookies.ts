/**
 * The `Set-Cookie` lines of one redirect chain, oldest first, each with the URL that sent it. It is plain JSON, so that
 * it can travel with a job. It may hold a session, so it is never stored or logged.
 */
export type Cookies = { url: string; line: string }[];

/** Servers refuse a `Cookie` header much longer than this. */
const MAX_CHARACTERS = 32 * 1024;

export function addCookies(cookies: Cookies | undefined, from: URL, lines?: string | string[]): Cookies | undefined {
  if (!lines) return cookies;
  const url = from.origin + from.pathname;
  const all = [...(cookies ?? []), ...[lines].flat().map((line) => ({ url, line }))];
  let room = MAX_CHARACTERS;
  const lastDropped = all.findLastIndex(({ line }) => {
    room -= line.length + url.length;
    return room < 0;
  });
  return all.slice(lastDropped + 1);
}

/** Equal for two chains in which the same names have last been given the same values. */
export function cookieState(cookies: Cookies = []): string {
  const pairs = cookies.map(({ url, line }) => `${new URL(url).hostname} ${line.split(';')[0]}`);
  const latest = new Map(pairs.map((pair) => [pair.split('=')[0], ` ${pair}`]));
  return [...latest.values()].sort().join('');
}

/** The `name=value` pairs that a browser would send to `url`. */
export async function cookiesFor(cookies: Cookies, url: URL): Promise<string[]> {
  const { CookieJar } = await import('tough-cookie');
  const jar = new CookieJar(undefined, { looseMode: true });
  for (const cookie of cookies) jar.setCookieSync(cookie.line, cookie.url, { ignoreError: true });
  return jar.getCookiesSync(url.origin + url.pathname, { sort: true }).map((cookie) => cookie.cookieString());
}
