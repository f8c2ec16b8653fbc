import type { Sniff } from './reader.js';

export const sniff: Sniff = () => ({ instead: 'it is a workbook or a zip archive; save the sheet as CSV' });
