export { OfficeLimitError } from './errors.js';
export { OfficePackage, type Relationship, relationshipsPart } from './package.js';
export type { Cell, Row, Sheet } from './sheet.js';
export { readWorkbook } from './workbook.js';
export { descendants, findPath, relationshipId, textOf, type XmlElement } from './xml.js';
