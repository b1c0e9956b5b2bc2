// Checks of what users pass in. Each returns the value as an engine takes it, or throws.
import { printable } from "./errors.js";

export type Check<T> = (value: unknown, name: string) => T;

function show(value: unknown): string {
  if (typeof value === "string") return printable(JSON.stringify(value.slice(0, 60)));
  if (typeof value === "function") return "a function";
  if (typeof value !== "object" || value === null) return String(value);
  return Array.isArray(value) ? "an array" : `an object (${value.constructor?.name})`;
}

export function refuse(value: unknown, name: string, wanted: string, kind = TypeError): never {
  throw new kind(`${name} must be ${wanted}, not ${show(value)}`);
}

export function numberThat(wanted: string, fits: (number: number) => boolean): Check<number> {
  return (value, name) => {
    if (typeof value !== "number") refuse(value, name, wanted);
    return fits(value) ? value : refuse(value, name, wanted, RangeError);
  };
}

export const finite = numberThat("a finite number", Number.isFinite);
export const positive = numberThat("a number over 0", (n) => n > 0 && n < Infinity);
export const notNegative = numberThat("a number of 0 or more", (n) => n >= 0 && n < Infinity);

export const between = (low: number, high: number): Check<number> =>
  numberThat(`a number from ${low} to ${high}`, (n) => n >= low && n <= high);

export const whole = (low: number, high: number): Check<number> =>
  numberThat(
    `a whole number from ${low} to ${high}`,
    (n) => Number.isInteger(n) && n >= low && n <= high,
  );

export const flag: Check<boolean> = (value, name) =>
  typeof value === "boolean" ? value : refuse(value, name, "true or false");

export const callback: Check<(...args: unknown[]) => unknown> = (value, name) =>
  typeof value === "function" ? (value as () => unknown) : refuse(value, name, "a function");

/** C would take a NUL character for the end. */
export const text: Check<string> = (value, name) => {
  if (typeof value !== "string") refuse(value, name, "a string");
  return value.includes("\0") ? refuse(value, name, "a string with no NUL character") : value;
};

/** Gives the word's number, so the words are in the order of the C enum. */
export function choice(words: readonly string[]): Check<number> {
  return (value, name) =>
    words.includes(value as string)
      ? words.indexOf(value as string)
      : refuse(value, name, `one of ${words.join(", ")}`);
}

export function listOf<T>(check: Check<T>): Check<T[]> {
  return (value, name) =>
    Array.isArray(value)
      ? Array.from(value, (item, index) => check(item, `${name}[${index}]`))
      : refuse(value, name, "an array");
}

export const record: Check<Record<string, unknown>> = (value, name) =>
  typeof value === "object" && value !== null && !Array.isArray(value)
    ? (value as Record<string, unknown>)
    : refuse(value, name, "an object");

// Jest runs tests in another realm than Node's own modules, where instanceof would say no.
export const isA = (value: unknown, type: string): boolean =>
  Object.prototype.toString.call(value) === `[object ${type}]`;

export function asBytes(value: unknown): Uint8Array | undefined {
  if (ArrayBuffer.isView(value)) {
    return new Uint8Array(value.buffer, value.byteOffset, value.byteLength);
  }
  const isBuffer = isA(value, "ArrayBuffer") || isA(value, "SharedArrayBuffer");
  return isBuffer ? new Uint8Array(value as ArrayBuffer) : undefined;
}

export const bytes: Check<Uint8Array> = (value, name) =>
  asBytes(value) ?? refuse(value, name, "a Uint8Array or an ArrayBuffer");

export const point: Check<number[]> = (value, name) => {
  const numbers = listOf(finite)(value, name);
  return numbers.length === 2 ? numbers : refuse(value, name, "[x, y]");
};

/** Gives an skr_rect, which has two corners. */
export const box: Check<number[]> = (value, name) => {
  const given = record(value, name);
  const x = finite(given.x, `${name}.x`);
  const y = finite(given.y, `${name}.y`);
  const width = positive(given.width, `${name}.width`);
  return [x, y, x + width, y + positive(given.height, `${name}.height`)];
};

export type Table = Record<string, Check<unknown>>;
export type Checked<T extends Table> = { [Name in keyof T]?: ReturnType<T[Name]> };

/** Checks an object of options. One that is unknown is an error, and `undefined` is not given. */
export function readOptions<T extends Table>(table: T, options: unknown, what: string): Checked<T> {
  const checked: Record<string, unknown> = {};
  for (const [name, value] of Object.entries(record(options ?? {}, `the options of ${what}`))) {
    if (value === undefined) continue;
    if (!Object.hasOwn(table, name)) {
      const known = Object.keys(table).join(", ");
      throw new TypeError(`${what} has no option ${show(name)}. It has: ${known}`);
    }
    checked[name] = table[name]?.(value, name);
  }
  return checked as Checked<T>;
}

/** Those of the checked options that are in another table. */
export function pick<T extends Table>(table: T, options: Checked<T>): Checked<T> {
  const entries = Object.entries(options).filter(([name]) => Object.hasOwn(table, name));
  return Object.fromEntries(entries) as Checked<T>;
}
