import { whole } from '../words.js';

export const percent = (share: number): string => `${Math.round(share * 100)}%`;
export const rate = (amount: number): string => (amount > 0 && amount < 10 ? amount.toFixed(1) : whole(amount));
export const milliseconds = (ms: number): string => (ms < 1000 ? `${whole(ms)} ms` : `${(ms / 1000).toFixed(1)} s`);
export const withoutScheme = (url: string): string => url.replace(/^https?:\/\//, '');

export function duration(exactSeconds: number): string {
  const seconds = Math.max(0, Math.round(exactSeconds));
  const [minutes, hours, days] = [60, 3600, 86_400].map((unit) => Math.floor(seconds / unit));
  if (days > 0) return `${days}d ${hours % 24}h`;
  if (hours > 0) return `${hours}h ${minutes % 60}m`;
  return minutes > 0 ? `${minutes}m ${seconds % 60}s` : `${seconds}s`;
}

export function ago(time: number, now: number): string {
  return now - time < 2000 ? 'just now' : `${duration((now - time) / 1000).split(' ')[0]} ago`;
}

export function clock(time: number): string {
  return new Date(time).toTimeString().slice(0, 8);
}

/** To the minute, with the day unless it is that of `now`. */
export function moment(time: number, now = Date.now()): string {
  const [date, today] = [new Date(time), new Date(now)];
  const minute = clock(time).slice(0, 5);
  if (date.toDateString() === today.toDateString()) return minute;
  const year = date.getFullYear() === today.getFullYear() ? undefined : 'numeric';
  return `${date.toLocaleDateString('en-GB', { weekday: 'short', day: 'numeric', month: 'short', year })}, ${minute}`;
}
