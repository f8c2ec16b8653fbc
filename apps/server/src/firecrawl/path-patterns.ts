import { ApiError } from '@pagemill/api';

/** Any text, slashes too. */
const ANYTHING = '{*,*/**/*}';
const TOKEN = /\.\*|\.\+|\[\^\/\][*+]|\\[^\w]|[^\\()[\]{}|*+?^$]|(.)/gs;
const WILDCARDS: Record<string, string> = {
  '.*': ANYTHING,
  '.+': `?${ANYTHING}`,
  '[^/]*': '*',
  '[^/]+': '?*',
  '.': '?',
};

export function escapeGlob(text: string): string {
  return text.replace(/[\\*?[\]{}()!+@,|]/g, '\\$&');
}

/**
 * The globs that match the same paths as one of Firecrawl's patterns. A regular expression from a caller is never run:
 * it could take any time.
 */
export function globsOf(pattern: string): string[] {
  // People write `blog/*`, which as a regular expression is `blog` and whatever follows.
  const trimmed = pattern.replace(/^\^?\.\*/, '').replace(/\\?\/\*$/, '');
  const [, start, middle, end] = /^(\^?)(.*?)((?<!\\)\$)?$/s.exec(trimmed) as RegExpExecArray;
  const glob = `${middle}${end || middle.endsWith('.*') ? '' : '.*'}`.replace(TOKEN, (token, unknown?: string) => {
    if (!unknown) return WILDCARDS[token] ?? escapeGlob(token.at(-1) as string);
    throw new ApiError(
      400,
      'invalid-options',
      `the path pattern ${pattern} may use only text, ^, $, ., .*, .+, [^/]* and [^/]+`,
    );
  });
  const rooted = glob.startsWith('/') ? glob : `/${glob}`;
  return start ? [rooted] : [rooted, `/${ANYTHING}${glob}`];
}
