import { findPath, type XmlElement } from '@pagemill/office';
import { valueAt } from './word-numbering.js';

/** An equation on one line, as it would be typed: `(a+b)/2`, `x^2`. */
export function linearMath(element: XmlElement | undefined): string {
  if (!element) return '';
  const part = (name: string): string => linearMath(findPath(element, name));
  const grouped = (name: string, sign = ''): string => {
    const text = part(name);
    return text && sign + (/^[\p{L}\d.]+$/u.test(text) ? text : `(${text})`);
  };
  const items = (): string[] => element.children.filter(({ name }) => name === 'e').map(linearMath);
  switch (element.name) {
    case 't':
      return element.text;
    case 'f':
      return `${grouped('num')}/${grouped('den')}`;
    case 'sSub':
    case 'sSup':
    case 'sSubSup':
      return part('e') + grouped('sub', '_') + grouped('sup', '^');
    case 'rad':
      return `${grouped('deg', '^')}√${grouped('e')}`;
    case 'nary':
      return `${valueAt(element, 'naryPr', 'chr') ?? '∫'}${grouped('sub', '_')}${grouped('sup', '^')} ${part('e')}`;
    case 'd':
      return (
        (valueAt(element, 'dPr', 'begChr') ?? '(') + items().join(', ') + (valueAt(element, 'dPr', 'endChr') ?? ')')
      );
    case 'mr':
    case 'eqArr':
      return `[${items().join(', ')}]`;
    default:
      return element.children.map(linearMath).join(element.name === 'func' ? ' ' : '');
  }
}
