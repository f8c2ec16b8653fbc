import { join } from 'node:path';
import {
  DeleteObjectCommand,
  GetObjectCommand,
  ListObjectsV2Command,
  type ListObjectsV2CommandInput,
  type ListObjectsV2CommandOutput,
  PutObjectCommand,
  type S3Client,
} from '@aws-sdk/client-s3';
import { cacheFolder } from '@pagemill/tables';
import { digestOf } from '../digest.js';
import { CorpusError, noConditionalWrites } from '../errors.js';
import type { BeforeWrite, Store } from '../port.js';
import { checkKey, isLitter } from './keys.js';
import { splitS3 } from './location.js';
import { createClient, explain, regionIn, statusOf } from './s3-client.js';
import { RewritePacer, withRetries } from './s3-retry.js';

/** The first request shows a wrong setting, so it gets less time than the rest. */
const FIRST_ANSWER_MS = 6_000;

const CONTENT_TYPES: Record<string, string> = {
  md: 'text/markdown; charset=utf-8',
  json: 'application/json',
  jsonl: 'application/x-ndjson',
};

/**
 * Makes a bucket's first request, and learns its region from a refusal. The SDK could follow such redirects, but does so
 * for every request, by a change to the client that concurrent requests trip over.
 */
async function connect<T>(request: (client: S3Client, abortSignal: AbortSignal) => Promise<T>): Promise<[S3Client, T]> {
  const ask = async (client: S3Client): Promise<[S3Client, T]> => {
    const waiting = new AbortController();
    const timer = setTimeout(() => waiting.abort(), FIRST_ANSWER_MS);
    try {
      return [client, await request(client, waiting.signal)];
    } finally {
      clearTimeout(timer);
    }
  };
  const askIn = async (region?: string): Promise<[S3Client, T]> => {
    const client = await createClient(region);
    return withRetries(() => ask(client));
  };
  return askIn().catch((error) => (regionIn(error) ? askIn(regionIn(error)) : Promise.reject(error)));
}

export async function openS3Store(location: string): Promise<Store> {
  const { bucket: Bucket, path } = splitS3(location);
  const root = path && `${path}/`;
  const fail = (error: unknown): never => {
    throw explain(error, location, Bucket);
  };
  const [client] = await connect((first, abortSignal) =>
    first.send(new ListObjectsV2Command({ Bucket, Prefix: root, MaxKeys: 1 }), { abortSignal }),
  ).catch(fail);
  const address = (key: string): { Bucket: string; Key: string } => ({ Bucket, Key: root + checkKey(key) });
  const pacer = new RewritePacer();
  const write = (key: string, before: BeforeWrite | undefined, send: () => Promise<unknown>): Promise<unknown> =>
    withRetries(() => pacer.write(key, () => (before ? before().then(send) : send())));
  const upload = (key: string, Body: string | Uint8Array, IfNoneMatch?: string): Promise<unknown> => {
    const ContentType = CONTENT_TYPES[key.slice(key.lastIndexOf('.') + 1)];
    const ContentLength = Buffer.byteLength(Body);
    return client.send(new PutObjectCommand({ ...address(key), Body, ContentType, ContentLength, IfNoneMatch }));
  };
  async function download(key: string): Promise<Buffer | undefined> {
    const bytes = await (await client.send(new GetObjectCommand(address(key)))).Body?.transformToByteArray();
    return bytes && Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  }
  async function* pages(query: Partial<ListObjectsV2CommandInput>): AsyncGenerator<ListObjectsV2CommandOutput> {
    let ContinuationToken: string | undefined;
    do {
      const command = new ListObjectsV2Command({ Bucket, ...query, ContinuationToken });
      const page = await withRetries(() => client.send(command)).catch(fail);
      yield page;
      ContinuationToken = page.NextContinuationToken;
    } while (ContinuationToken);
  }

  return {
    location,
    local: false,
    indexFolder: () => join(cacheFolder(), digestOf(`${process.env.AWS_ENDPOINT_URL ?? ''} ${location}`)),
    get: (key) =>
      withRetries(() => download(key)).catch((error) => (error.name === 'NoSuchKey' ? undefined : fail(error))),
    async put(key, content, before) {
      await write(key, before, () => upload(key, content)).catch(fail);
    },
    async create(key, content, before) {
      try {
        await write(key, before, () => upload(key, content, '*'));
        return true;
      } catch (error) {
        if (statusOf(error) === 501 || (error as Error).name === 'NotImplemented') throw noConditionalWrites(location);
        return statusOf(error) === 412 ? false : fail(error);
      }
    },
    async delete(key, before) {
      await write(key, before, () => client.send(new DeleteObjectCommand(address(key)))).catch(fail);
    },
    async *list(folder, after) {
      for await (const page of pages({ Prefix: root + folder, StartAfter: after ? root + after : undefined })) {
        for (const { Key = '' } of page.Contents ?? []) {
          const key = Key.slice(root.length);
          // Consoles show a folder by an empty object whose key ends in a slash.
          if (!Key.endsWith('/') && !isLitter(key)) yield key;
        }
      }
    },
    async folders(folder) {
      const names: string[] = [];
      for await (const page of pages({ Prefix: root + folder, Delimiter: '/' })) {
        for (const { Prefix = '' } of page.CommonPrefixes ?? [])
          names.push(Prefix.slice(root.length + folder.length, -1));
      }
      return names.filter((name) => !isLitter(name)).sort();
    },
  };
}

export async function streamObject(location: string): Promise<AsyncIterable<Uint8Array>> {
  const { bucket, path } = splitS3(location);
  if (path === '' || path.endsWith('/')) {
    throw new CorpusError('invalid-location', `${location} names no object; write s3://bucket/key`);
  }
  try {
    const command = new GetObjectCommand({ Bucket: bucket, Key: path });
    const [, { Body }] = await connect((client, abortSignal) => client.send(command, { abortSignal }));
    return Body as AsyncIterable<Uint8Array>;
  } catch (error) {
    throw explain(error, location, bucket);
  }
}
