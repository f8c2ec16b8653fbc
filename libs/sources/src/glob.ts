/** Takes the places in a path where it may start, in order, to those where it may end. */
type Step = (path: string, starts: number[]) => number[];

const TOKEN = /\\.|\[[!^]?\]?(?:\[:\w+:\]|[^\]/])*\]|\{\w\.\.\w\}|[@?*+!]?\(|\*+(?!\()|[^\\[\]{}()@?*+!,|/]+|./gsu;

const POSIX_CLASSES: Record<string, string> = {
  alnum: 'a-zA-Z0-9',
  alpha: 'a-zA-Z',
  digit: '0-9',
  lower: 'a-z',
  upper: 'A-Z',
  xdigit: 'a-fA-F0-9',
};

/**
 * Compiles a glob with `*`, `**`, `?`, classes, braces and extglobs. A glob that is turned into a regular expression
 * backtracks, for minutes on a long path. This follows all the ways to match at once, so each part reads the path once.
 */
export function compileGlob(glob: string): (path: string) => boolean {
  const step = new GlobParser(glob).sequence([]);
  return (path) => path === glob || step(path, [0]).at(-1) === path.length;
}

class GlobParser {
  readonly #tokens: string[];
  #at = 0;

  constructor(glob: string) {
    this.#tokens = glob.match(TOKEN) ?? [];
  }

  sequence(endings: string[]): Step {
    const steps: Step[] = [];
    while (this.#at < this.#tokens.length && !endings.includes(this.#tokens[this.#at])) steps.push(this.#next(endings));
    return (path, starts) => steps.reduce((places, step) => (places.length > 0 ? step(path, places) : places), starts);
  }

  #next(endings: string[]): Step {
    const before = this.#tokens[this.#at - 1];
    const token = this.#tokens[this.#at++];
    const [next, afterNext] = this.#tokens.slice(this.#at, this.#at + 2);
    if (token === '/' && next === '**' && [undefined, '/', ...endings].includes(afterNext)) {
      this.#at++;
      return anyFolders;
    }
    if (/^\*+$/.test(token))
      return before === '/'
        ? (path, starts) =>
            anyText(
              path,
              starts.filter((at) => at < path.length),
            )
        : anyText;
    if (token === '?') return oneOf(/./s);
    if (/^\{.\.\./.test(token)) return characterClass(`[${token[1]}-${token[4]}]`);
    if (/^\[.+\]$/s.test(token)) return characterClass(token);
    if (token === '{' && this.#tokens.includes('}', this.#at)) return this.#alternatives(',', '}');
    if (token.endsWith('(') && token[0] !== '\\' && this.#tokens.includes(')', this.#at)) {
      const group = extglob(token[0], this.#alternatives('|', ')'));
      // As in a regular expression, `?` and `+` may follow a group.
      return /^[?+]$/.test(this.#tokens[this.#at]) ? extglob(this.#tokens[this.#at++], group) : group;
    }
    return literal(token.replace(/^\\(?=.)/, ''));
  }

  #alternatives(separator: string, close: string): Step {
    const options: Step[] = [];
    do options.push(this.sequence([separator, close]));
    while (this.#tokens[this.#at++] === separator);
    return (path, starts) => ordered(options.flatMap((option) => option(path, starts)));
  }
}

function ordered(places: Iterable<number>): number[] {
  return [...new Set(places)].sort((a, b) => a - b);
}

function literal(text: string): Step {
  return (path, starts) => starts.filter((at) => path.startsWith(text, at)).map((at) => at + text.length);
}

function oneOf(pattern: RegExp): Step {
  return (path, starts) =>
    starts.filter((at) => at < path.length && path[at] !== '/' && pattern.test(path[at])).map((at) => at + 1);
}

/** Brackets are common in URLs too, so a class also matches its own spelling. */
function characterClass(token: string): Step {
  const source = token.replace(/^\[!/, '[^').replace(/\[:(\w+):\]/g, (_, name) => POSIX_CLASSES[name] ?? '');
  try {
    const options = [oneOf(new RegExp(source)), literal(token)];
    return (path, starts) => ordered(options.flatMap((option) => option(path, starts)));
  } catch {
    return literal(token);
  }
}

function anyText(path: string, starts: number[]): number[] {
  const ends: number[] = [];
  for (const start of starts) {
    if (start <= (ends.at(-1) ?? -1)) continue;
    let at = start;
    do ends.push(at);
    while (at < path.length && path[at++] !== '/');
  }
  return ends;
}

function anyFolders(path: string, starts: number[]): number[] {
  const first = starts.find((at) => path[at] === '/');
  if (first === undefined) return starts;
  const ends = starts.filter((at) => at < first);
  for (let at = first; at >= 0; at = path.indexOf('/', at + 1)) ends.push(at);
  return [...ends, path.length];
}

function extglob(operator: string, inner: Step): Step {
  if (operator === '?') return (path, starts) => ordered([...starts, ...inner(path, starts)]);
  if (operator === '!') {
    return (path, starts) =>
      ordered(
        starts.flatMap((start) => {
          const matched = new Set(inner(path, [start]));
          return anyText(path, [start]).filter((end) => !matched.has(end));
        }),
      );
  }
  if (operator !== '*' && operator !== '+') return inner;
  return (path, starts) => {
    const reached = new Set(operator === '*' ? starts : []);
    for (let fresh = starts; fresh.length > 0; ) {
      fresh = inner(path, fresh).filter((at) => !reached.has(at));
      for (const at of fresh) reached.add(at);
    }
    return ordered(reached);
  };
}
