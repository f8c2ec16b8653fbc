import { Hono } from 'hono';
import { ApiError, asApiError } from './errors.js';

export const errorBodyOf = ({ code, message }: ApiError): object => ({ error: { code, message } });

/** An app whose errors are JSON with a code. `onFault` hears of those that are no fault of the caller's. */
export function createApp(
  onFault?: (error: Error) => void,
  bodyOf: (error: ApiError, path: string) => object = errorBodyOf,
): Hono {
  return new Hono()
    .onError((thrown, context) => {
      const error = asApiError(thrown);
      // A caller who hangs up in mid-body is no fault of the server's.
      if (error.status === 500 && thrown.message !== 'aborted') onFault?.(thrown);
      if (error.status === 401) context.header('www-authenticate', 'Bearer');
      // The rest of the body is not read, so the connection can't be used again.
      if (error.status === 408 || error.status === 413) context.header('connection', 'close');
      if (error.status === 429) context.header('retry-after', '1');
      return context.json(bodyOf(error, context.req.path), error.status);
    })
    .notFound(({ req }) => {
      throw new ApiError(404, 'no-route', `there is no route ${req.method} ${req.path}`);
    });
}
