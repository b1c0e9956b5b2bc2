// A runtime joins a backend and a host, and keeps a pool for each of the last few setups.
import type { Backend, Files, Host } from "./backend.js";
import { pick, type Checked } from "./checks.js";
import { checkReply, SkrenderError, type Audience } from "./errors.js";
import type { Message, Reply } from "./message.js";
import { SETUP } from "./options.js";
import { Pool } from "./pool.js";
import { Session } from "./session.js";
import { FontCopies, setupRequest, type Font } from "./setup.js";
import type { Path, Pixels } from "./types.js";

const MAX_POOLS = 8;

export class Runtime<Output> {
  readonly #pools = new Map<string, { pool: Pool; fonts: Font[] }>(); // the last used comes last
  readonly #fontCopies = new FontCopies();

  constructor(
    readonly backend: Backend,
    readonly host: Host<Output>,
  ) {}

  get files(): Files {
    if (this.host.files) return this.host.files;
    throw new SkrenderError("ERR_SKRENDER_IO", "there are no files here: give bytes, not a path");
  }

  readonly resolve = (path: Path): string => this.files.resolve(path);

  pool(options: Checked<typeof SETUP>): Pool {
    const { fonts: given = [], ...settings } = pick(SETUP, options);
    const fonts = given.map((font): Font => {
      if (ArrayBuffer.isView(font)) return this.#fontCopies.of(font, this.#fontsInUse());
      const path = this.resolve(font);
      const { isFolder, version } = this.files.describe(path);
      return { field: isFolder ? "fontFolder" : "fontFile", value: path, key: path + version };
    });
    const key = JSON.stringify([
      Object.entries(settings).map(String).sort(),
      fonts.map((font) => font.key),
    ]);
    const open = () => this.#open(setupRequest(settings, fonts));
    const entry = this.#pools.get(key) ?? { pool: new Pool(open, this.backend.concurrency), fonts };
    this.#pools.delete(key);
    this.#pools.set(key, entry);
    for (const [oldKey, { pool }] of this.#pools) {
      if (this.#pools.size <= MAX_POOLS) break;
      this.#pools.delete(oldKey);
      pool.retire();
    }
    return entry.pool;
  }

  /** Runs a request that needs no document. */
  runSync(pool: Pool, request: Message, call: Audience & { signal?: AbortSignal }): Reply {
    call.signal?.throwIfAborted();
    return this.check(pool.runSync(request.encode()), call);
  }

  async run(
    pool: Pool,
    request: Message,
    call: Audience & { signal?: AbortSignal },
  ): Promise<Reply> {
    const encoded = request.encode(); // now, since the caller may go on to change its bytes
    await this.backend.prepare?.();
    call.signal?.throwIfAborted();
    const reply = await pool.run(encoded, call.signal);
    call.signal?.throwIfAborted();
    return this.check(reply, call);
  }

  check(reply: Reply, audience: Audience): Reply {
    return checkReply(reply, audience, this.host.warn);
  }

  /** The reply's file, which is also written to `output`. That must not be one of `inputs`. */
  async file(reply: Reply, output: string | undefined, inputs: string[]): Promise<Output> {
    if (output) await this.files.write(output, reply.output, inputs);
    return this.host.wrap(reply.output);
  }

  fileSync(reply: Reply, output: string | undefined, inputs: string[]): Output {
    if (output) this.files.writeSync(output, reply.output, inputs);
    return this.host.wrap(reply.output);
  }

  *#fontsInUse(): Iterable<Font> {
    for (const { fonts } of this.#pools.values()) yield* fonts;
  }

  #open(setup: Message): Session {
    const { reply, engine } = this.backend.open(setup.encode());
    this.check(reply, {});
    if (!engine) throw new SkrenderError("ERR_SKRENDER_MEMORY", "out of memory");
    return new Session(engine);
  }
}

export function pixelsOf(reply: Reply): Pixels {
  const { buffer, byteOffset, length } = reply.output;
  const data = new Uint8ClampedArray(buffer, byteOffset, length);
  const width = reply.number("width");
  const height = reply.number("height");
  if (typeof ImageData === "function") return new ImageData(data, width, height) as Pixels;
  return { data, width, height, colorSpace: "srgb" };
}
