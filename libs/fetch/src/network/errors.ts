import { type Failure, FetchError, failure, lastingFailure, TRUNCATED } from '../fetched.js';
import type { Connection } from './connection.js';

interface NetworkError extends NodeJS.ErrnoException {
  port?: number;
  /** One for each address that was tried. */
  errors?: NetworkError[];
}

const UNREACHABLE: Record<string, string> = {
  ECONNREFUSED: 'refused the connection',
  EHOSTUNREACH: 'is unreachable',
  ENETUNREACH: 'is unreachable',
  EADDRNOTAVAIL: 'is unreachable',
  EHOSTDOWN: 'is down',
};

const TLS_CODES = /^ERR_(?:TLS|SSL|OSSL)_|CERT|^UNABLE_TO_|^EPROTO$|^INVALID_(?:CA|PURPOSE)$|^HOSTNAME_MISMATCH$/;

export function proxyUnreachable(detail: string): Failure {
  const message = `the proxy in HTTP_PROXY or HTTPS_PROXY could not be reached (${detail})`;
  return failure('proxy', message, { host: 'unreachable' });
}

/** Names an error that came after the headers. */
export function bodyFailure({ name, message }: Error, { url }: Connection): Failure {
  return name === 'HTTPParserError' && !message.includes('EOF')
    ? failure('bad-response', `${url.host} did not answer in valid HTTP: a chunk of the body is malformed`)
    : TRUNCATED;
}

/** Names an error of undici or of a socket. Their own messages may quote the response, so none is passed on. */
export function requestFailure(error: NetworkError, { url, head }: Connection): Failure {
  if (error instanceof FetchError) return error.failure;
  const { host } = url;
  const code = error.code ?? '';
  if (code === 'EMFILE' || code === 'ENFILE') {
    return failure('connection', `this process has too many open files to connect to ${host}; raise ulimit -n`);
  }
  if (concernsProxy(error.errors?.[0] ?? error, url)) return proxyUnreachable(code);
  if (code === 'UND_ERR_CONNECT_TIMEOUT' || code === 'ETIMEDOUT') {
    return failure('timeout', `connecting to ${host} timed out`, { host: 'unreachable' });
  }
  if (code in UNREACHABLE) return failure('connection', `${host} ${UNREACHABLE[code]}`, { host: 'unreachable' });
  if (TLS_CODES.test(code)) return failure('tls', `no secure connection to ${host} could be made (${code})`);
  const proxyStatus = /^Proxy .*\((\d{3})\)/.exec(error.message)?.[1];
  if (proxyStatus) {
    const message = `the proxy answered ${proxyStatus} when asked for ${host}`;
    return proxyStatus.startsWith('5') ? failure('proxy', message) : lastingFailure('proxy', message);
  }
  if (code === 'UND_ERR_INVALID_ARG' || code === 'UND_ERR_NOT_SUPPORTED') {
    return failure('bad-header', 'a request header has a name or a value that HTTP does not allow');
  }
  if (code === 'UND_ERR_HEADERS_OVERFLOW') return failure('input-limit', 'the response headers are too large');
  if (head && isRefusedHead(error))
    return failure('bad-response', `${host} did not answer in valid HTTP: ${head.fault}`);
  const detail = /^E[A-Z]+$/.test(code) ? ` (${code})` : '';
  return failure('connection', `the connection to ${host} was lost${detail}`);
}

function isRefusedHead({ name, code, message }: NetworkError): boolean {
  return name === 'HTTPParserError' || code === 'UND_ERR_RES_CONTENT_LENGTH_MISMATCH' || message === 'bad upgrade';
}

/** Only a proxy is connected to on another port. */
function concernsProxy({ syscall, port }: NetworkError, url: URL): boolean {
  return (
    syscall === 'connect' && port !== undefined && port !== Number(url.port || (url.protocol === 'https:' ? 443 : 80))
  );
}
