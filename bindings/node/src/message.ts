// The messages that pass between JavaScript and an engine. native/message.h describes their layout.

const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

export type Value = string | number | boolean | readonly number[] | Uint8Array | Message;

/** A size with the zero byte after it and the padding. */
const padded = (size: number): number => size - (size % 8) + 8;

/** Collects fields. Bytes are not copied until `encode()`. */
export class Message {
  readonly #fields: [name: Uint8Array, value: Uint8Array][] = [];

  /** A request's first field names its operation. */
  static request(operation: string): Message {
    return new Message().add(operation, "");
  }

  /** `undefined` adds nothing. */
  add(name: string, value: Value | undefined): this {
    if (value !== undefined) this.#fields.push([encoder.encode(name), bytesOf(value)]);
    return this;
  }

  addAll(fields: Readonly<Record<string, Value | undefined>>): this {
    for (const name of Object.keys(fields)) this.add(name, fields[name]);
    return this;
  }

  encode(): Uint8Array {
    let size = 0;
    for (const [name, value] of this.#fields)
      size += 8 + padded(name.length) + padded(value.length);
    const bytes = new Uint8Array(size);
    const words = new Uint32Array(bytes.buffer);
    let at = 0;
    for (const [name, value] of this.#fields) {
      words[at / 4] = name.length;
      words[at / 4 + 1] = value.length;
      bytes.set(name, (at += 8));
      bytes.set(value, (at += padded(name.length)));
      at += padded(value.length);
    }
    return bytes;
  }
}

function bytesOf(value: Value): Uint8Array {
  if (typeof value === "string") return encoder.encode(value);
  if (value instanceof Message) return value.encode();
  if (ArrayBuffer.isView(value)) return value;
  return new Uint8Array(Float64Array.from(typeof value === "object" ? value : [+value]).buffer);
}

const viewOf = (bytes: Uint8Array): DataView =>
  new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

/** What an engine has answered: fields, and a file or pixels as its output. */
export class Reply {
  readonly #fields = new Map<string, Uint8Array[]>();

  constructor(
    fields: Uint8Array,
    readonly output: Uint8Array<ArrayBuffer>,
  ) {
    const view = viewOf(fields);
    for (let at = 0; at < fields.length;) {
      const nameSize = view.getUint32(at, true);
      const valueSize = view.getUint32(at + 4, true);
      const name = decoder.decode(fields.subarray((at += 8), at + nameSize));
      const values = this.#fields.get(name) ?? [];
      values.push(fields.subarray((at += padded(nameSize)), at + valueSize));
      this.#fields.set(name, values);
      at += padded(valueSize);
    }
  }

  bytes(name: string): Uint8Array | undefined {
    return this.#fields.get(name)?.[0];
  }

  /** The texts of all fields of that name. */
  texts(name: string): string[] {
    return (this.#fields.get(name) ?? []).map((value) => decoder.decode(value));
  }

  text(name: string): string | undefined {
    return this.texts(name)[0];
  }

  /** The numbers in all fields of that name. */
  numbers(name: string): number[] {
    const numbers: number[] = [];
    for (const value of this.#fields.get(name) ?? []) {
      const view = viewOf(value);
      for (let at = 0; at < value.length; at += 8) numbers.push(view.getFloat64(at, true));
    }
    return numbers;
  }

  /** 0 if there is no such field. */
  number(name: string): number {
    return this.numbers(name)[0] ?? 0;
  }
}
