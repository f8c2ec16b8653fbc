type QueueErrorCode =
  | 'redis-url'
  | 'redis-unreachable'
  | 'redis-auth'
  | 'redis-evicts'
  | 'redis-unsupported'
  | 'redis-refused'
  | 'queue-closed'
  | 'bad-schedule';

export class QueueError extends Error {
  override readonly name = 'QueueError';

  constructor(
    readonly code: QueueErrorCode,
    message: string,
  ) {
    super(message);
  }
}
