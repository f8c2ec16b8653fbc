/** One line of the benchmark's table. */
export interface Row {
  what: string;
  pagemill: string;
  against: string;
  result: string;
}

export function times(ratio: number): string {
  return `${ratio.toFixed(2)}x`;
}
