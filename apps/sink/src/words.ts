/** Wording that the sink and its dashboard share. */
import { isReason, type Refusal } from '@pagemill/core';

export const whole = (amount: number): string => Math.round(amount).toLocaleString('en');
export const count = (amount: number, noun: string): string => `${whole(amount)} ${noun}${amount === 1 ? '' : 's'}`;

/** A throttled host's cause is `reason: message`. */
export function refusalIn(cause: string): Refusal {
  const [reason] = cause.split(': ', 1);
  return isReason(reason)
    ? { reason, message: cause.slice(reason.length + 2) }
    : { reason: 'unexpected', message: cause };
}
