import { DEFAULTS } from '@pagemill/core';
import { isCharset } from './decode.js';
import { ExtractError } from './errors.js';
import type { ExtractionSettings } from './types.js';

export interface Limits {
  maxInputBytes: number;
  maxOutputBytes: number;
  extractTimeoutMs: number;
}

const DEFAULT_LIMITS: Readonly<Limits> = Object.freeze({
  maxInputBytes: DEFAULTS.maxInputBytes,
  maxOutputBytes: DEFAULTS.maxOutputBytes,
  extractTimeoutMs: DEFAULTS.extractTimeoutMs,
});

/** Timers overflow above this, and so do the page table's offsets. */
const LARGEST_LIMIT = 2 ** 31 - 1;

/** The limits that the settings ask for, with defaults filled in. Throws `invalid-limits`. */
export function limitsOf(settings: ExtractionSettings): Limits {
  const limits = { ...DEFAULT_LIMITS };
  for (const name of ['maxInputBytes', 'maxOutputBytes', 'extractTimeoutMs'] as const) {
    const value = settings[name];
    if (value === undefined) continue;
    if (!Number.isInteger(value) || value < 1 || value > LARGEST_LIMIT) {
      throw new ExtractError('invalid-limits', `${name} must be a whole number from 1 to ${LARGEST_LIMIT}`);
    }
    limits[name] = value;
  }
  const { linkDensity } = settings;
  if (linkDensity !== undefined && !(typeof linkDensity === 'number' && linkDensity >= 0 && linkDensity <= 1)) {
    throw new ExtractError('invalid-limits', 'linkDensity must be a number from 0 to 1');
  }
  const { charset } = settings;
  if (charset !== undefined && !(typeof charset === 'string' && isCharset(charset))) {
    throw new ExtractError('invalid-limits', '`charset` must name an encoding, such as windows-1252 or shift_jis');
  }
  return limits;
}

export function checkInputSize(bytes: number, { maxInputBytes }: Limits): void {
  if (bytes > maxInputBytes) {
    throw new ExtractError('input-limit', `The page is over the input limit of ${maxInputBytes} bytes`);
  }
}

export function checkOutputSize(output: string, limits: Limits): string {
  // A UTF-16 unit takes at most three bytes, so most pages need no count.
  if (output.length * 3 > limits.maxOutputBytes) checkOutputLength(Buffer.byteLength(output), limits);
  return output;
}

export function checkOutputLength(bytes: number, { maxOutputBytes }: Limits): void {
  if (bytes > maxOutputBytes) {
    throw new ExtractError('output-limit', `The content is over the output limit of ${maxOutputBytes} bytes`);
  }
}
