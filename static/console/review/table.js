// The rows of a table and the edits to them. A row is { values, places } and is never changed, so undo is cheap.
import { union } from "./pointer.js";

const EMPTY = { values: {}, places: {} };
const UNDO_STEPS = 100;

const isBlank = (row) => !Object.values(row.values).some((text) => text.trim());

function withCell({ values, places }, column, value, place) {
  const { [column]: _, ...others } = places;
  return { values: { ...values, [column]: value }, places: place ? { ...others, [column]: place } : others };
}

// The box around those places that are on the first one's page.
function joined(places) {
  if (!places.length) return null;
  const page = Math.min(...places.map(([number]) => number));
  return [page, union(places.filter(([number]) => number === page).map(([, box]) => box))];
}

export class Table {
  #earlier = [];
  #typingIn = "";

  constructor(rows) {
    this.rows = this.stored = rows;
  }

  get isChanged() {
    const same = (row, at) => row === this.stored[at] || JSON.stringify(row) === JSON.stringify(this.stored[at]);
    const rows = this.filled;
    return rows.length !== this.stored.length || !rows.every(same);
  }

  get filled() {
    return this.rows.filter((row) => !isBlank(row));
  }

  get bands() {
    return this.rows.map((row) => joined(Object.values(row.places)));
  }

  replace(rows, typingIn = "") {
    if (!typingIn || typingIn !== this.#typingIn) this.#earlier = [...this.#earlier.slice(-UNDO_STEPS), this.rows];
    this.#typingIn = typingIn;
    this.rows = rows;
  }

  undo() {
    this.rows = this.#earlier.pop() ?? this.rows;
    this.#typingIn = "";
  }

  set(at, column, value, place, typed = false) {
    this.replace(this.rows.with(at, withCell(this.rows[at], column, value, place)), typed ? `${at}.${column}` : "");
  }

  add(at) {
    this.replace(this.rows.toSpliced(at, 0, EMPTY));
  }

  remove(at) {
    this.replace(this.rows.toSpliced(at, 1));
  }

  split(at, column, cursor) {
    const row = this.rows[at];
    const text = row.values[column] ?? "";
    const [head, tail] = [text.slice(0, cursor).trim(), text.slice(cursor).trim()];
    const place = row.places[column];
    this.replace(this.rows.toSpliced(at, 1, withCell(row, column, head, head && place), withCell(EMPTY, column, tail, tail && place)));
  }

  merge(at, values) {
    const pair = this.rows.slice(at, at + 2);
    const placed = Object.keys(values).map((column) => [column, values[column] && joined(pair.map((row) => row.places[column]).filter(Boolean))]);
    this.replace(this.rows.toSpliced(at, 2, { values, places: Object.fromEntries(placed.filter(([, place]) => place)) }));
  }

  // A number that reads in two ways is left empty for the person to type.
  refill(column, cells) {
    const rows = [...this.rows];
    for (const { row, is_new: isNew, values, place } of cells.toReversed().sort((one, other) => other.row - one.row || one.is_new - other.is_new)) {
      const made = withCell(isNew ? EMPTY : rows[row], column, values.length === 1 ? values[0] : "", values.length && place);
      rows.splice(row, isNew ? 0 : 1, made);
    }
    this.replace(rows.filter((row) => !isBlank(row) || Object.keys(row.places).length));
  }
}
