/** What a page says of itself. Only the wait depends on it, so a page that lies harms itself alone. */
export interface Probe {
  /** It is loading, or has set a short timer that has not fired. */
  isBusy: boolean;
  /** Whether the selector matches, if there is one. */
  match?: boolean | 'invalid';
  /** The length of its HTML. */
  size: number;
}

const KEY = "Symbol.for('pagemill.probe')";

/**
 * Runs in each document before its own scripts. A timer is awaited if it is short, unless its length has come up twice
 * before, which is how polling looks.
 */
export const PROBE: string = `(() => {
  if (window !== top || location.protocol === 'about:') return;
  // These belong to the tab, and would tell of its last page.
  sessionStorage.clear();
  window.name = '';
  history.back = history.go = () => {};

  const { setTimeout: later, clearTimeout: cancel } = window;
  const awaited = new Set();
  const uses = new Map();
  for (const kind of ['Timeout', 'Interval']) {
    const { ['set' + kind]: set, ['clear' + kind]: clear } = window;
    window['set' + kind] = (...args) => {
      const id = set(...args);
      const ms = Number(args[1]);
      if (ms >= 50 && ms <= 2000 && uses.size < 20 && uses.set(ms, (uses.get(ms) ?? 0) + 1).get(ms) <= 2) {
        awaited.add(id);
        later(() => awaited.delete(id), ms);
      }
      return id;
    };
    window['clear' + kind] = (id) => {
      awaited.delete(id);
      clear(id);
    };
  }

  const has = (root, selector) =>
    root.querySelector(selector) !== null ||
    [...root.querySelectorAll('*')].some((element) => {
      const inner = element.shadowRoot ?? element.contentDocument;
      return inner && has(inner, selector);
    });
  const match = (selector) => {
    try {
      return has(document, selector);
    } catch {
      return 'invalid';
    }
  };
  const loaded = new Promise((resolve) => addEventListener('load', resolve));
  const end = () => {
    for (let id = later(() => {}); id > 0; id--) cancel(id);
    // This removes its nodes and its listeners.
    document.open();
    return true;
  };
  const look = async (selector) => {
    await Promise.race([loaded, new Promise((resolve) => later(resolve, 500))]);
    return {
      isBusy: document.readyState !== 'complete' || awaited.size > 0,
      match: selector && match(selector),
      size: document.documentElement?.outerHTML.length ?? 0,
    };
  };
  window[${KEY}] = { look, end };
})()`;

export const END_CALL: string = `window[${KEY}].end()`;

export function probeCall(selector: string | undefined): string {
  return `window[${KEY}]?.look(${JSON.stringify(selector)})`;
}
