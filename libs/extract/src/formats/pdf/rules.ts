import type * as PdfJs from 'unpdf/pdfjs';
import { type Box, boxAround, widthOf } from './page.js';

type Matrix = number[];
type Operators = Awaited<ReturnType<PdfJs.PDFPageProxy['getOperatorList']>>;

/** In points. */
const THICKEST = 3;
const SHORTEST = 4;
/** How many numbers follow each step of a path: move, line, cubic curve, quadratic curve, close. */
const OPERANDS = [2, 2, 6, 4, 0];
const [LINE, CLOSE] = [1, 4];

/** The straight lines that a page strokes, and the thin boxes that it fills. */
export function rulesOf({ fnArray, argsArray }: Operators, view: Matrix, { OPS, Util }: typeof PdfJs): Box[] {
  const rules: Box[] = [];
  const saved: Matrix[] = [];
  let matrix = view;
  fnArray.forEach((operator, at) => {
    const operands = argsArray[at];
    if (operator === OPS.save || operator === OPS.paintFormXObjectBegin) saved.push(matrix);
    if (operator === OPS.restore || operator === OPS.paintFormXObjectEnd) matrix = saved.pop() ?? view;
    else if (operator === OPS.transform) matrix = Util.transform(matrix, operands);
    else if (operator === OPS.paintFormXObjectBegin && operands[0]) matrix = Util.transform(matrix, operands[0]);
    else if (operator === OPS.constructPath && operands[0] !== OPS.endPath) {
      const isFilled = operands[0] === OPS.fill || operands[0] === OPS.eoFill;
      for (const shape of shapesOf(operands[1][0] ?? [], matrix)) {
        const boxes = isFilled
          ? [boxAround(shape)]
          : shape.slice(1).map((point, from) => boxAround([shape[from], point]));
        for (const box of boxes) if (isRule(box)) rules.push(box);
      }
    }
  });
  return rules;
}

function isRule(box: Box): boolean {
  const sides = [widthOf(box), box.bottom - box.top];
  return Math.min(...sides) <= THICKEST && Math.max(...sides) >= SHORTEST;
}

/** The corners of each stretch of straight lines in a path. */
function shapesOf(path: ArrayLike<number>, [a, b, c, d, e, f]: Matrix): Box[][] {
  const shapes: Box[][] = [];
  for (let at = 0; at < path.length; at += OPERANDS[path[at]] + 1) {
    const step = path[at];
    const shape = shapes.at(-1);
    if (step === CLOSE) {
      shape?.push(shape[0]);
      continue;
    }
    const [x, y] = [path[at + OPERANDS[step] - 1], path[at + OPERANDS[step]]];
    const [left, top] = [a * x + c * y + e, b * x + d * y + f];
    const point = { left, right: left, top, bottom: top };
    if (step === LINE) shape?.push(point);
    else shapes.push([point]);
  }
  return shapes;
}
