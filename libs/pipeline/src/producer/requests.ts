import type { Options, RunControls, SourceOptions } from '@pagemill/core';

/** What a user asks a run to do. Schedules keep these in Redis, so a field's name and meaning must last. */
export type RunRequest = IngestRequest | RefreshRequest | RetryRequest | RemoveRequest | UndoRequest;

export interface IngestRequest extends RunControls, Pick<Options, 'name' | 'headers'> {
  kind: 'ingest';
  /** URLs, files, `s3://` objects, or `-` for standard input. */
  sources: string[];
  /** The text of the source `-`, in place of standard input. */
  input?: string;
  options?: SourceOptions;
}

export interface RefreshRequest extends RunControls, Pick<Options, 'sources'> {
  kind: 'refresh';
  /** Replace the recorded options for this run. */
  options?: SourceOptions;
}

export interface RetryRequest extends RunControls, Pick<Options, 'run' | 'host' | 'reason'> {
  kind: 'retry';
  /** Fetch these again, in place of a run's failures. */
  refetch?: { url: string; source: string }[];
  options?: SourceOptions;
}

export interface UndoRequest extends RunControls, Pick<Options, 'run'> {
  kind: 'undo';
}

export interface RemoveRequest extends RunControls, Pick<Options, 'urls' | 'hosts' | 'sources' | 'undo'> {
  kind: 'remove';
}
