const initialRows = 2048;

function doubled<Column extends Uint8Array | Int32Array>(column: Column): Column {
  const larger = new (column.constructor as new (length: number) => Column)(column.length * 2);
  larger.set(column);
  return larger;
}

/** The storage behind a `Page`: one row a node, and one row an attribute. */
export class Columns {
  tags: Uint8Array = new Uint8Array(initialRows);
  flags: Uint8Array = new Uint8Array(initialRows);
  parents: Int32Array = new Int32Array(initialRows);
  ends: Int32Array = new Int32Array(initialRows);
  /** Where a text, or an element's name, starts in the bytes. */
  offsets: Int32Array = new Int32Array(initialRows);
  /** Where that text or name stops. */
  stops: Int32Array = new Int32Array(initialRows);
  /** A node's attributes run from its entry to the next node's. */
  firstAttributes: Int32Array = new Int32Array(initialRows);

  attributeHashes: Int32Array = new Int32Array(initialRows);
  attributeOffsets: Int32Array = new Int32Array(initialRows);
  valueOffsets: Int32Array = new Int32Array(initialRows);
  valueStops: Int32Array = new Int32Array(initialRows);

  growNodes(): void {
    this.tags = doubled(this.tags);
    this.flags = doubled(this.flags);
    this.parents = doubled(this.parents);
    this.ends = doubled(this.ends);
    this.offsets = doubled(this.offsets);
    this.stops = doubled(this.stops);
    this.firstAttributes = doubled(this.firstAttributes);
  }

  /** Copies a node's attributes to the rows from `start` on, and returns the row after them. */
  copyAttributes(from: Columns, node: number, start: number): number {
    let row = start;
    for (let source = from.firstAttributes[node]; source < from.firstAttributes[node + 1]; source++, row++) {
      if (row === this.attributeHashes.length) this.growAttributes();
      this.attributeHashes[row] = from.attributeHashes[source];
      this.attributeOffsets[row] = from.attributeOffsets[source];
      this.valueOffsets[row] = from.valueOffsets[source];
      this.valueStops[row] = from.valueStops[source];
    }
    return row;
  }

  growAttributes(): void {
    this.attributeHashes = doubled(this.attributeHashes);
    this.attributeOffsets = doubled(this.attributeOffsets);
    this.valueOffsets = doubled(this.valueOffsets);
    this.valueStops = doubled(this.valueStops);
  }
}
