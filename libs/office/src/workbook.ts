import { numberFormats } from './number-formats.js';
import type { OfficePackage } from './package.js';
import { checkCellCount, isTrue, readSheet, type Sheet, stringOf } from './sheet.js';
import { descendants, findPath, relationshipId } from './xml.js';

/** The sheets that are not hidden, in the order of their tabs. */
export async function* readWorkbook(file: OfficePackage): AsyncGenerator<Sheet> {
  const part = (await file.findRelated('', 'officeDocument')) ?? '';
  const workbook = await file.read(part);
  const strings: string[] = [];
  await file.readRelated(part, 'sharedStrings', (element) => {
    if (element.name === 'si') checkCellCount(strings.push(stringOf(element)));
    return element.name === 'si';
  });
  const countsFrom1904 = isTrue(findPath(workbook, 'workbookPr')?.attributes.date1904);
  const shared = {
    strings,
    showNumber: numberFormats(await file.readRelated(part, 'styles'), countsFrom1904),
    cellsRead: 0,
  };
  const related = await file.relationships(part);
  for (const sheet of descendants(workbook, 'sheet')) {
    const { type, target = '' } = related.get(relationshipId(sheet)) ?? {};
    const { state = 'visible', name = '' } = sheet.attributes;
    if (type === 'worksheet' && state === 'visible') yield await readSheet(file, target, name, shared);
  }
}
