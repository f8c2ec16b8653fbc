import { useEffect, useState } from 'preact/hooks';

export type Query = Record<string, string | number | undefined>;

export function withQuery(path: string, query: Query): string {
  const given = Object.entries(query).flatMap(([name, value]) => (value ? [[name, `${value}`]] : []));
  return given.length > 0 ? `${path}?${new URLSearchParams(given)}` : path;
}

/** Each view's address is a fragment, so the page works under any path of a proxy. */
export const to = {
  overview: '#/',
  runs: '#/runs',
  run: (run: string, host?: string): string => withQuery(`#/runs/${encodeURIComponent(run)}`, { host }),
  documents: (query: { q?: string; host?: string } = {}): string => withQuery('#/documents', query),
  document: (url: string): string => withQuery('#/document', { url }),
  change: (seq: number): string => `#/changes/${seq}`,
};

export interface Route {
  view: string;
  /** Still percent-encoded. */
  id?: string;
  query: Record<string, string | undefined>;
}

function currentRoute(): Route {
  const [, view = '', id, search] = /^#\/(\w*)(?:\/([\w%-]+))?(?:\?(.*))?$/s.exec(location.hash) ?? [];
  return { view, id, query: Object.fromEntries(new URLSearchParams(search)) };
}

export function useRoute(): Route {
  const [route, setRoute] = useState(currentRoute);
  useEffect(() => {
    window.onhashchange = () => setRoute(currentRoute());
    setRoute(currentRoute());
  }, []);
  useEffect(() => scrollTo(0, 0), [route.view, route.id]);
  return route;
}
