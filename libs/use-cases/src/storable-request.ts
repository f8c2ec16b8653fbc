import { OptionError, variableOf } from '@pagemill/core';
import { checkSourceOptions, type IngestRequest, type RefreshRequest } from '@pagemill/pipeline';
import { isWebUrl, locate } from '@pagemill/sources';

function refuse(message: string): never {
  throw new OptionError(message);
}

/** A request as a schedule may keep it: with no secret, and with sources that a producer can find at any time. */
export function storableRequest(request: IngestRequest | RefreshRequest): IngestRequest | RefreshRequest {
  const options = checkSourceOptions(request.options ?? {});
  const headerSets = Object.values(options.sites ?? {}).map((site) => site.headers);
  if (request.kind === 'ingest') headerSets.push(request.headers);
  for (const [header, value] of headerSets.flatMap((headers) => Object.entries(headers ?? {}))) {
    if (!variableOf(value)) {
      refuse(
        `a schedule keeps no header values; write '${header}: $NAME' in single quotes, and set NAME for the producer`,
      );
    }
  }
  if (request.kind === 'refresh') return request;
  const sources = request.sources.map(storableSource);
  if (request.name !== undefined && sources.length > 1)
    refuse('`name` names one source; schedule the others separately');
  return { ...request, sources };
}

function storableSource(typed: string): string {
  const location = locate(typed);
  if (location === '-') refuse("a schedule can't read standard input; name a URL, a file or an s3:// object");
  const url = isWebUrl(location) ? new URL(location) : undefined;
  if (url?.username || url?.password) {
    refuse(
      `a schedule keeps no passwords; give ${url.host} the header 'Authorization: Basic $NAME', and set NAME for the producer`,
    );
  }
  return location;
}
