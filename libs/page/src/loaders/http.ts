import type { Fetcher, FetchOptions } from '@pagemill/fetch';
import { redactUrl } from '@pagemill/sources';
import { captured, type Loaded } from '../capture.js';

export async function loadOverHttp(fetcher: Fetcher, url: string, request: FetchOptions): Promise<Loaded> {
  return captured(await fetcher.request(url, request), { url: url.includes('@') ? redactUrl(url) : url });
}
