// The request that sets an engine up, and telling which fonts are the same as before.
import type { Checked } from "./checks.js";
import { Message } from "./message.js";
import { LIMITS, type SETUP } from "./options.js";

export interface Font {
  field: "fontBytes" | "fontFile" | "fontFolder";
  value: Uint8Array | string;
  /** Equal for equal fonts. */
  key: string;
}

// A font opens with a table of checksums of all its parts, which lies within this many bytes.
const HEAD_BYTES = 2048;

function startAlike(a: Uint8Array, b: Uint8Array, length: number): boolean {
  for (let at = 0; at < length; at++) if (a[at] !== b[at]) return false;
  return true;
}

/** Programs pass the same bytes again and again, or read the same file anew for each call. */
export class FontCopies {
  readonly #byBuffer = new WeakMap<ArrayBufferLike, Font[]>();
  #count = 0;

  /** A font with a private copy of these bytes: if possible, one that is known or in use. */
  of(bytes: Uint8Array, inUse: Iterable<Font>): Font {
    const matches = ({ value }: Font, length: number) =>
      typeof value !== "string" &&
      value.length === bytes.length &&
      startAlike(value, bytes, length);
    const known = this.#byBuffer.get(bytes.buffer) ?? [];
    const seen = known.find((font) => matches(font, HEAD_BYTES));
    if (seen) return seen;
    const font: Font = [...inUse].find((other) => matches(other, bytes.length)) ?? {
      field: "fontBytes",
      value: bytes.slice(),
      key: String(this.#count++),
    };
    this.#byBuffer.set(bytes.buffer, [...known.slice(-15), font]);
    return font;
  }
}

// As for the command: a level of nesting takes up to 8 KiB of stack, and a stack at most 2 GiB.
const STACK_BYTES_PER_LEVEL = 8 << 10;
const DEFAULT_DEPTH = 1024;
const MAX_DEPTH = 1 << 18;

export function setupRequest(
  settings: Omit<Checked<typeof SETUP>, "fonts">,
  fonts: Font[],
): Message {
  const depth = Math.min(settings.maxDepth ?? DEFAULT_DEPTH, MAX_DEPTH);
  // The default device is not "auto", since OpenCL drivers replace the process's signal handlers.
  const all = { device: "native", systemFonts: true, ...settings, maxDepth: depth };
  const request = new Message();
  const levels = Math.max(Math.ceil(depth / DEFAULT_DEPTH), 1) * DEFAULT_DEPTH; // whole pages
  request.add("stackBytes", levels * STACK_BYTES_PER_LEVEL);
  for (const [name, value] of Object.entries(all)) {
    const asOption = name.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`);
    request.add(name in LIMITS ? asOption : name, value);
  }
  for (const { field, value } of fonts) request.add(field, value);
  return request;
}
