// A document inside an engine: its slot, its lifetime, and the requests that name it. Document and
// Element are the public faces of this.
import { readOptions, type Checked } from "./checks.js";
import { SkrenderError, type Audience } from "./errors.js";
import { Message, type Reply, type Value } from "./message.js";
import { LOAD, type CALL } from "./options.js";
import type { Pool } from "./pool.js";
import { addDocument, DEFAULT_DPI, type Source } from "./requests.js";
import type { Runtime } from "./runtime.js";
import type { Session } from "./session.js";

// A guess at a document's memory, which tells the garbage collector how much it could free.
const BYTES_PER_DOCUMENT = 64 << 10;
const BYTES_PER_SOURCE_BYTE = 4;

const abandoned = new FinalizationRegistry<() => void>((release) => release());

// This is a function of its own so that the closure cannot hold on to the document.
function releaser(runtime: Runtime<unknown>, session: Session, slot: number, bytes: number) {
  runtime.backend.adjustMemory?.(bytes);
  return () => {
    session.releaseSlot(slot);
    runtime.backend.adjustMemory?.(-bytes);
  };
}

export class Loaded<Output> {
  readonly #pool: Pool;
  readonly #session: Session;
  readonly #slot: number;
  readonly #audience: Audience;
  #release: (() => void) | undefined;

  /** The files that it has read, which no output may replace. */
  readonly inputs = new Set<string>();
  readonly dpi: number;
  /** Its moment, unless it is at rest. */
  time: number | undefined;
  /** Whether Document.edit() is running. */
  editing = false;

  private constructor(
    readonly runtime: Runtime<Output>,
    source: Source,
    options: Checked<typeof LOAD>,
  ) {
    options.signal?.throwIfAborted();
    const size =
      source.path === undefined ? source.svg.length : runtime.files.describe(source.path).size;
    this.#pool = runtime.pool(options);
    this.#session = this.#pool.home();
    this.#slot = this.#session.takeSlot();
    this.#audience = { onWarning: options.onWarning, path: source.path };
    const bytes = BYTES_PER_DOCUMENT + BYTES_PER_SOURCE_BYTE * size;
    this.#release = releaser(runtime, this.#session, this.#slot, bytes);
    abandoned.register(this, this.#release, this);
    if (source.path) this.inputs.add(source.path);
    this.dpi = options.dpi ?? DEFAULT_DPI;
    this.time = options.time;
  }

  static loadSync<Output>(runtime: Runtime<Output>, source: Source, given: unknown) {
    const options = readOptions(LOAD, given, "Document");
    const loaded = new Loaded(runtime, source, options);
    try {
      loaded.runSync(loaded.#loadRequest(source, options), options);
      return loaded;
    } catch (error) {
      loaded.close();
      throw error;
    }
  }

  static async load<Output>(runtime: Runtime<Output>, source: Source, given: unknown) {
    const options = readOptions(LOAD, given, "Document");
    const preparing = runtime.backend.prepare?.();
    if (preparing) {
      const copy = "svg" in source ? { svg: source.svg.slice() } : source;
      source = await preparing.then(() => copy);
    }
    const loaded = new Loaded(runtime, source, options);
    try {
      await loaded.run(loaded.#loadRequest(source, options), options);
      return loaded;
    } catch (error) {
      loaded.close();
      throw error;
    }
  }

  close(): void {
    abandoned.unregister(this);
    this.#release?.();
    this.#release = undefined;
  }

  request(operation: string, timeout?: number): Message {
    return Message.request(operation).addAll({ slot: this.#slot, timeout });
  }

  /** Runs an action of native/edit.c. */
  edit(action: string, fields: Record<string, Value | undefined> = {}): Reply {
    return this.runSync(this.request("edit").addAll({ action, ...fields }), {});
  }

  /** Inside Document.edit() the picture is out of date, and the tree may be half changed. */
  refuseWhileEditing(what: string): void {
    if (!this.editing) return;
    throw new SkrenderError("ERR_SKRENDER_ARGUMENT", `${what} cannot be used inside edit()`);
  }

  runSync(request: Message, call: Checked<typeof CALL>): Reply {
    return this.#check(this.#session.runSync(this.#encode(request, call)), call);
  }

  async run(request: Message, call: Checked<typeof CALL>): Promise<Reply> {
    const reply = await this.#session.run(this.#encode(request, call), call.signal);
    call.signal?.throwIfAborted();
    return this.#check(reply, call);
  }

  /**
   * Draws a still picture that is neither trimmed nor rotated. If the document's session is idle,
   * it only hands out a snapshot for a worker to draw, so that later edits need not wait.
   */
  async drawPlain(
    requestFor: (operation: string) => Message,
    call: Checked<typeof CALL>,
  ): Promise<Reply> {
    if (this.#session.pending || !this.runtime.backend.concurrency) {
      return this.run(requestFor("draw"), call);
    }
    const request = requestFor("drawSnapshot");
    const picture = this.runSync(requestFor("snapshot"), call).bytes("picture");
    const drop = () =>
      this.#pool.runSync(Message.request("dropSnapshot").add("picture", picture).encode());
    const reply = await this.#pool.run(request.add("picture", picture).encode(), call.signal, drop);
    call.signal?.throwIfAborted();
    return this.#check(reply, call);
  }

  #loadRequest(source: Source, options: Checked<typeof LOAD>): Message {
    const request = this.request("load", options.timeout);
    addDocument(request, source, options, this.runtime.resolve);
    return request;
  }

  #encode(request: Message, call: Checked<typeof CALL>): Uint8Array {
    if (!this.#release) throw new SkrenderError("ERR_SKRENDER_ARGUMENT", "the document is closed");
    call.signal?.throwIfAborted();
    return request.encode();
  }

  #check(reply: Reply, { onWarning = this.#audience.onWarning }: Audience): Reply {
    for (const path of reply.texts("usedFile")) this.inputs.add(path);
    return this.runtime.check(reply, { ...this.#audience, onWarning });
  }
}
