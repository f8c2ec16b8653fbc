/** In points, from the top left of the page as it is read. */
export interface Box {
  left: number;
  right: number;
  top: number;
  bottom: number;
}

export interface Font {
  bold: boolean;
  italic: boolean;
  monospace: boolean;
}

/** A stretch of text in one font, with no wide gap in it. */
export interface TextRun extends Box {
  text: string;
  baseline: number;
  size: number;
  font: Font;
  /** The id by which the page's tags refer to it. */
  mark?: string;
  /** The file says that it is no content, as it does of a running header. */
  isArtifact?: boolean;
}

export interface Tag {
  role?: string;
  /** A leaf's `TextRun.mark`. */
  id?: string;
  children?: Tag[];
}

export interface PdfPage {
  /** From 1. */
  number: number;
  height: number;
  runs: TextRun[];
  /** Text at an angle to the rest: a stamp, a watermark, the label of an axis. */
  slanted: string;
  /** The horizontal and vertical lines that it draws. */
  rules: Box[];
  tags?: Tag;
}

/** An entry of the outline that viewers show beside the pages. */
export interface Bookmark {
  title: string;
  level: number;
  page: number;
}

export function boxAround(boxes: Box[]): Box {
  const around = { left: Infinity, right: -Infinity, top: Infinity, bottom: -Infinity };
  for (const { left, right, top, bottom } of boxes) {
    around.left = Math.min(around.left, left);
    around.right = Math.max(around.right, right);
    around.top = Math.min(around.top, top);
    around.bottom = Math.max(around.bottom, bottom);
  }
  return around;
}

export const widthOf = ({ left, right }: Box): number => right - left;
export const middleOf = ({ top, bottom }: Box): number => (top + bottom) / 2;
export const centreOf = ({ left, right }: Box): number => (left + right) / 2;

/** Negative where the boxes are apart. */
export const overlapAcross = (a: Box, b: Box): number => Math.min(a.right, b.right) - Math.max(a.left, b.left);
export const overlapDown = (a: Box, b: Box): number => Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top);
