import { format, isDateFormat } from 'numfmt';
import { findPath, type XmlElement } from './xml.js';

/** The formats that a file names only by number. The short date follows the reader's locale, so it is ISO 8601 here. */
const BUILT_IN: Record<string, string> = {
  1: '0',
  2: '0.00',
  3: '#,##0',
  4: '#,##0.00',
  5: '"$"#,##0;("$"#,##0)',
  6: '"$"#,##0;("$"#,##0)',
  7: '"$"#,##0.00;("$"#,##0.00)',
  8: '"$"#,##0.00;("$"#,##0.00)',
  9: '0%',
  10: '0.00%',
  11: '0.00E+00',
  12: '# ?/?',
  13: '# ??/??',
  15: 'd-mmm-yy',
  16: 'd-mmm',
  17: 'mmm-yy',
  18: 'h:mm AM/PM',
  19: 'h:mm:ss AM/PM',
  20: 'h:mm',
  21: 'h:mm:ss',
  22: 'yyyy-mm-dd h:mm',
  32: 'h:mm',
  33: 'h:mm:ss',
  37: '#,##0;(#,##0)',
  38: '#,##0;(#,##0)',
  39: '#,##0.00;(#,##0.00)',
  40: '#,##0.00;(#,##0.00)',
  45: 'mm:ss',
  46: '[h]:mm:ss',
  47: 'mm:ss.0',
  48: '##0.0E+0',
  ...Object.fromEntries([14, 27, 28, 29, 30, 31, 36, 50, 51, 54, 57, 58].map((id) => [id, 'yyyy-mm-dd'])),
};
const DAYS_FROM_1900_TO_1904 = 1462;

/** Shows a number in a cell's style. */
export type ShowNumber = (value: number, style: number) => string;

export function numberFormats(styles: XmlElement | undefined, countsFrom1904: boolean): ShowNumber {
  const own = new Map(
    findPath(styles, 'numFmts')?.children.map(({ attributes }) => [attributes.numFmtId, attributes.formatCode]),
  );
  const codes = findPath(styles, 'cellXfs')?.children.map(
    ({ attributes: { numFmtId = '0' } }) => own.get(numFmtId) ?? BUILT_IN[numFmtId],
  );
  return (value, style) => {
    const code = codes?.[style];
    // General fits a number to its column, and so would cut an id short. A workbook keeps 15 digits.
    const plain = (): string => String(Number(value.toPrecision(15)));
    if (!code || /^(?:general|@)$/i.test(code)) return plain();
    const isShifted = countsFrom1904 && isDateFormat(code) && !/\[[hms]+\]/i.test(code);
    try {
      return format(code, isShifted ? value + DAYS_FROM_1900_TO_1904 : value, { dateErrorNumber: true }).trim();
    } catch {
      return plain();
    }
  };
}
