export function httpUrl(text: string, base?: URL | string): URL | undefined {
  try {
    const url = new URL(text, base);
    return url.protocol === 'https:' || url.protocol === 'http:' ? url : undefined;
  } catch {
    return undefined;
  }
}

/** A URL without its credentials and its fragment. */
export function publicUrl(url: URL): string {
  return url.origin + url.pathname + url.search;
}

/** The host as a socket wants it: an IPv6 address without its brackets. */
export function bareHost(url: URL): string {
  return url.hostname.replace(/^\[|\]$/g, '');
}
