// Block layouts and the varying packing, as grids of four columns.

import type { Block, RegisterMap, Stage, Variable } from "chamfer/full";
import { element, heading, note } from "./dom.js";
import { blockHeading } from "./tables.js";

const COLUMNS = 4;
const CELL_BYTES = 4;
const ROW_BYTES = COLUMNS * CELL_BYTES;
/** An array can be of any length. */
const MOST_ROWS = 64;

interface Tile {
  label: string;
  /** Tiles of one group have one colour. */
  group: number;
  row: number;
  column: number;
  rows: number;
  columns: number;
}

export function blockGrid(block: Block): HTMLElement[] {
  const tiles = block.fields.flatMap((field, group) =>
    runsOf(field, field.name, 0).map(({ label, offset, scalars }) => {
      const [row, column] = [Math.floor(offset / ROW_BYTES), (offset % ROW_BYTES) / CELL_BYTES];
      return { label, group, row, column, rows: 1, columns: scalars };
    }),
  );
  return [blockHeading(block), ...grid(Math.ceil(block.size / ROW_BYTES), tiles, (row) => row * ROW_BYTES)];
}

export function varyingGrid(stage: Stage, packing: RegisterMap): HTMLElement[] {
  const tiles = packing.placements.flatMap(({ name, rows, columns, position }, group) =>
    position ? [{ label: name, group, row: position[0], column: position[1], rows, columns }] : [],
  );
  const leftOver = packing.placements.filter(({ position }) => !position).map(({ name }) => name);
  const usedRows = new Set(tiles.flatMap(({ row, rows }) => Array.from({ length: rows }, (_, step) => row + step)));
  // Scalars are packed from the last row up, so the free rows lie in the middle.
  const lastRow = Math.max(0, ...usedRows);
  return [
    heading(`Varyings into the ${stage} shader`, `${usedRows.size} of ${packing.rows} rows`),
    ...grid(lastRow + 1, tiles, (row) => row),
    ...(leftOver.length > 0 ? [note(`No room for ${leftOver.join(", ")}.`)] : []),
  ];
}

/** Scalars that lie side by side: a scalar, a vector, or one column of a matrix. */
interface Run {
  label: string;
  offset: number;
  scalars: number;
}

/** `shift` is how far this element lies behind the first one, whose offsets the reflection gives. */
function runsOf(variable: Variable, label: string, shift: number): Run[] {
  const offset = (variable.offset ?? 0) + shift;
  const [length, ...inner] = variable.array_sizes ?? [];
  if (offset >= MOST_ROWS * ROW_BYTES) {
    return [];
  }
  if (length !== undefined) {
    const stride = variable.array_stride ?? 0;
    const item = { ...variable, array_sizes: inner, array_stride: stride / (inner[0] ?? 1) };
    const drawn = Math.min(length || 1, (MOST_ROWS * ROW_BYTES) / CELL_BYTES);
    return times(drawn, (index) => runsOf(item, `${label}[${length ? index : "…"}]`, shift + index * stride)).flat();
  }
  if (variable.fields) {
    return variable.fields.flatMap((field) => runsOf(field, `${label}.${field.name}`, shift));
  }
  const [columns = 1, rows = columns] = variable.type_name.match(/\d/g)?.map(Number) ?? [];
  const stride = variable.matrix_stride;
  if (!stride) {
    return [{ label, offset, scalars: columns }];
  }
  const [count, scalars, kind] = variable.row_major ? [rows, columns, "row"] : [columns, rows, "column"];
  return times(count, (index) => ({ label: `${label}, ${kind} ${index}`, offset: offset + index * stride, scalars }));
}

function times<T>(length: number, make: (index: number) => T): T[] {
  return Array.from({ length }, (_, index) => make(index));
}

function grid(rows: number, tiles: Tile[], rowLabel: (row: number) => number): HTMLElement[] {
  const drawn = Math.min(rows, MOST_ROWS);
  const made = element("div", "grid");
  const place = (cell: HTMLElement, row: number, column: number, height = 1, width = 1) => {
    cell.style.gridArea = `${row + 1} / ${column + 1} / span ${height} / span ${width}`;
    made.append(cell);
  };
  for (let row = 0; row < drawn; row++) {
    place(element("span", "row-label", String(rowLabel(row))), row, 0);
    times(COLUMNS, (column) => place(element("span", "padding"), row, column + 1));
  }
  for (const { label, group, row, column, rows: height, columns: width } of tiles.filter(({ row }) => row < drawn)) {
    const tile = element("span", "tile", label);
    tile.title = label;
    tile.style.setProperty("--hue", String(175 + group * 67));
    place(tile, row, column + 1, Math.min(height, drawn - row), width);
  }
  return rows > drawn ? [made, note(`${rows - drawn} more rows`)] : [made];
}
