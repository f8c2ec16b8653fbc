// CPU per page for `extract`, beside Firecrawl's extractor and the bare tokenizer: npx tsx bench/speed/extract.ts
import { extractSync } from '@firecrawl/html-extractor';
import { Tokenizer, type TokenizerCallbacks } from 'htmlparser2';
import { bytesOf, loadPages, type SetName } from '../pages.js';
import { median } from '../rig/measured.js';
import { bundledExtractor, cpuMs } from './bundled.js';

/** Times are milliseconds of CPU per page. */
export interface ExtractSpeed {
  set: SetName;
  pages: number;
  pagemill: number;
  firecrawl: number;
  tokenizer: number;
  /** How many times faster than Firecrawl. */
  ratio: number;
}

type Contender = 'pagemill' | 'firecrawl' | 'tokenizer';
interface Sample {
  bytes: Buffer;
  url: string;
}

/** The contenders take turns, this many pages at a time, so that a busy machine slows them alike. */
const TURN = 50;

/** Each contender starts from the same bytes. The figure is the median of `rounds`, after one round of warm-up. */
export async function measureExtract(rounds = 3): Promise<ExtractSpeed[]> {
  const { extract, ExtractError } = await bundledExtractor();
  const ignoreAll = silentCallbacks();
  const contenders: Record<Contender, (sample: Sample) => unknown> = {
    pagemill: ({ bytes, url }) => {
      try {
        // Reading the Markdown makes the engine finish joining its pieces.
        return Buffer.byteLength(extract(bytes, { url }).markdown);
      } catch (error) {
        if (error instanceof ExtractError && error.code !== 'unexpected') return 0;
        throw error;
      }
    },
    firecrawl: ({ bytes, url }) => Buffer.byteLength(extractSync(bytes.toString(), { url }).markdown),
    tokenizer: ({ bytes }) => {
      const tokenizer = new Tokenizer({}, ignoreAll);
      tokenizer.write(bytes.toString('latin1'));
      tokenizer.end();
    },
  };

  return (['wcxb', 'multilingual'] as const).map((set): ExtractSpeed => {
    const samples = loadPages([set]).map((page) => ({ bytes: bytesOf(page), url: page.url }));
    const totals = Array.from({ length: rounds + 1 }, () => timeRound(samples, contenders)).slice(1);
    return figuresOf(set, samples.length, (name) => median(totals.map((total) => total[name])));
  });
}

function timeRound(
  samples: Sample[],
  contenders: Record<Contender, (sample: Sample) => unknown>,
): Record<Contender, number> {
  const total = { pagemill: 0, firecrawl: 0, tokenizer: 0 };
  for (let from = 0; from < samples.length; from += TURN) {
    const turn = samples.slice(from, from + TURN);
    for (const name of Object.keys(total) as Contender[]) total[name] += cpuMs(() => turn.forEach(contenders[name]));
  }
  return total;
}

function figuresOf(set: SetName, pages: number, totalOf: (name: Contender) => number): ExtractSpeed {
  const pagemill = totalOf('pagemill') / pages;
  const firecrawl = totalOf('firecrawl') / pages;
  return { set, pages, pagemill, firecrawl, tokenizer: totalOf('tokenizer') / pages, ratio: firecrawl / pagemill };
}

function silentCallbacks(): TokenizerCallbacks {
  const ignore = (): void => {};
  return {
    onattribdata: ignore,
    onattribend: ignore,
    onattribentity: ignore,
    onattribname: ignore,
    oncdata: ignore,
    onclosetag: ignore,
    oncomment: ignore,
    ondeclaration: ignore,
    onend: ignore,
    onopentagend: ignore,
    onopentagname: ignore,
    onprocessinginstruction: ignore,
    onselfclosingtag: ignore,
    ontext: ignore,
    ontextentity: ignore,
  };
}

if (process.argv[1] === import.meta.filename) {
  const rounded = (value: number): number => Number(value.toFixed(2));
  console.log('CPU per page, in milliseconds');
  const rows = (await measureExtract()).map(({ set, pages, pagemill, firecrawl, tokenizer, ratio }) => [
    set,
    {
      pages,
      pagemill: rounded(pagemill),
      firecrawl: rounded(firecrawl),
      tokenizer: rounded(tokenizer),
      'times faster': rounded(ratio),
    },
  ]);
  console.table(Object.fromEntries(rows));
}
