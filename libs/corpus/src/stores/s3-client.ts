import { S3Client, type S3ClientConfig } from '@aws-sdk/client-s3';
import { UndiciHttpHandler } from '@smithy/undici-http-handler';
import { CorpusError } from '../errors.js';

const BAD_CREDENTIALS = /^(?:InvalidAccessKeyId|SignatureDoesNotMatch|ExpiredToken|InvalidToken|InvalidTokenId)$/;

function customEndpoint(): string | undefined {
  return process.env.AWS_ENDPOINT_URL_S3 || process.env.AWS_ENDPOINT_URL || undefined;
}

export async function createClient(region?: string): Promise<S3Client> {
  const endpoint = customEndpoint();
  if (endpoint && !(/^https?:\/\//i.test(endpoint) && URL.canParse(endpoint))) {
    throw new CorpusError('invalid-location', 'AWS_ENDPOINT_URL must be a URL that starts with http:// or https://');
  }
  process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED ??= 'true';
  const config: S3ClientConfig = {
    forcePathStyle: endpoint !== undefined,
    region,
    maxAttempts: 1,
    // These four halve the CPU that a request costs. The signature already covers the body's SHA-256.
    requestChecksumCalculation: 'WHEN_REQUIRED',
    responseChecksumValidation: 'WHEN_REQUIRED',
    cacheMiddleware: true,
    requestHandler: new UndiciHttpHandler({
      dispatcher: { connect: { timeout: 5_000 }, headersTimeout: 20_000, bodyTimeout: 20_000 },
    }),
    expectContinueHeader: false,
  };
  const client = new S3Client(config);
  return client.config.region().then(
    () => client,
    // With no region set, a bucket elsewhere names its own.
    () => new S3Client({ ...config, region: process.env.AWS_DEFAULT_REGION || 'us-east-1' }),
  );
}

export function statusOf(error: unknown): number | undefined {
  return (error as { $metadata?: { httpStatusCode?: number } }).$metadata?.httpStatusCode;
}

/** Where a refusal says that the bucket is. */
export function regionIn(error: unknown): string | undefined {
  const { $response, Region } = error as { $response?: { headers?: Record<string, string> }; Region?: string };
  const status = statusOf(error);
  return status === 301 || status === 307 || status === 400
    ? ($response?.headers?.['x-amz-bucket-region'] ?? Region)
    : undefined;
}

export function explain(cause: unknown, location: string, bucket: string): CorpusError {
  if (cause instanceof CorpusError) return cause;
  const { name, message, code } = cause as NodeJS.ErrnoException;
  const endpoint = customEndpoint();
  const service = endpoint ? `S3 at ${new URL(endpoint).origin}` : 'S3';
  const status = statusOf(cause);
  const fail = (kind: CorpusError['code'], text: string): CorpusError => new CorpusError(kind, text, { cause });
  const detail = (message || code || name).split('\n')[0];
  if (name === 'NoSuchBucket') return fail('no-bucket', `${service} has no bucket named ${bucket}; create it first`);
  if (name === 'NoSuchKey') return fail('no-object', `${location} does not exist`);
  if (name === 'CredentialsProviderError') {
    return fail(
      'no-credentials',
      `no AWS credentials for ${location} (${detail}); set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or AWS_PROFILE`,
    );
  }
  if (BAD_CREDENTIALS.test(name)) {
    return fail(
      'denied',
      `${service} refused the credentials (${name}); check AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY`,
    );
  }
  if (name === 'AccessDenied') return fail('denied', `access to ${location} is denied; check the credentials' policy`);
  if (status === 507) return fail('disk-full', `cannot write to ${location}: the storage is full`);
  if (status !== undefined && name === 'Error') {
    return fail('unavailable', `${service} answered ${status}, but not as S3 does; check AWS_ENDPOINT_URL`);
  }
  if (status !== undefined) return fail('unavailable', `${service} answered ${status} for ${location}: ${detail}`);
  const why = name === 'AbortError' || name === 'TimeoutError' ? 'no answer in time' : detail;
  return fail(
    'unavailable',
    `cannot reach ${service} (${why}); check ${endpoint ? 'AWS_ENDPOINT_URL' : 'the network'}`,
  );
}
