// Engines in WebAssembly. Each is an instance of the module, with its own memory, and runs on the
// caller's thread.
import type { Backend, Engine } from "./backend.js";
import { asBytes, isA } from "./checks.js";
import { SkrenderError } from "./errors.js";
import { Reply } from "./message.js";
import { importsFor, type FileImports } from "./wasm-imports.js";

/** The exports of native/wasm.c. */
interface Exports {
  memory: WebAssembly.Memory;
  _initialize(): void;
  reserve(size: number): number;
  run(size: number): number;
}

/** skrender.wasm in any form. A string is a URL. */
export type WasmSource = WebAssembly.Module | BufferSource | Response | URL | string;

/** Where the module comes from unless init() is told. */
type Origin = { locate(): URL } | { read(): BufferSource; files: FileImports };

async function compile(given: WasmSource | Promise<WasmSource>): Promise<WebAssembly.Module> {
  let source = await given;
  if (typeof source === "string" || isA(source, "URL")) source = await fetch(source as URL);
  if (isA(source, "Response")) {
    const response = source as Response;
    if (!response.ok) {
      const message = `cannot load ${response.url}: HTTP status ${response.status}`;
      throw new SkrenderError("ERR_SKRENDER_IO", message);
    }
    source = await response.arrayBuffer();
  }
  if (isA(source, "WebAssembly.Module")) return source;
  if (asBytes(source)) return WebAssembly.compile(source as BufferSource);
  throw new TypeError("init() takes a WebAssembly.Module, bytes, a Response or a URL");
}

class WasmEngine implements Engine {
  #exports: Exports | undefined;

  constructor(module: WebAssembly.Module, files: FileImports | undefined) {
    const imports = importsFor(() => exports.memory.buffer, files);
    const exports = new WebAssembly.Instance(module, imports).exports as unknown as Exports;
    exports._initialize();
    this.#exports = exports;
  }

  runSync(request: Uint8Array): Reply {
    const exports = this.#exports;
    if (!exports) throw new SkrenderError("ERR_SKRENDER_DEVICE", "the engine has failed earlier");
    const address = exports.reserve(request.length) >>> 0;
    if (address) new Uint8Array(exports.memory.buffer).set(request, address);
    const places = address && this.#call(exports, request.length);
    if (!places) throw new SkrenderError("ERR_SKRENDER_MEMORY", "out of memory");
    const { buffer } = exports.memory;
    const [fields, fieldsSize, output, outputSize] = new Uint32Array(buffer, places, 4);
    const reply = new Reply(
      new Uint8Array(buffer, fields, fieldsSize).slice(),
      new Uint8Array(buffer, output, outputSize).slice(),
    );
    exports.reserve(0);
    return reply;
  }

  async run(request: Uint8Array): Promise<Reply> {
    return this.runSync(request);
  }

  /** A request has ended before anyone could ask. */
  cancel(): void {}

  close(): void {
    this.#exports = undefined;
  }

  /** After a trap, or an overflow of the runtime's own stack, the memory cannot be trusted. */
  #call(exports: Exports, size: number): number {
    try {
      return exports.run(size) >>> 0;
    } catch (cause) {
      this.close();
      const message = `WebAssembly stopped, perhaps on a document that is nested too deeply: ${cause}`;
      throw Object.assign(new SkrenderError("ERR_SKRENDER_LIMIT", message), { cause });
    }
  }
}

export class WasmBackend implements Backend {
  readonly name = "wasm";
  readonly concurrency = 0;
  readonly #origin: Origin;
  #module: WebAssembly.Module | undefined;
  #loading: Promise<void> | undefined;

  constructor(origin: Origin) {
    this.#origin = origin;
  }

  /**
   * Loads the module. Calls that give a promise do so by themselves, from beside this package's
   * scripts. Call it first to give another place, or to use synchronous calls in a browser.
   */
  readonly init = (source?: WasmSource | Promise<WasmSource>): Promise<void> =>
    (this.#loading ??= this.#load(source).catch((error: unknown) => {
      this.#loading = undefined; // so that a later call tries again
      throw error;
    }));

  prepare(): Promise<void> | undefined {
    return this.#module ? undefined : this.init();
  }

  open(setup: Uint8Array) {
    const origin = this.#origin;
    if ("read" in origin) this.#module ??= new WebAssembly.Module(origin.read());
    if (!this.#module) {
      const message = "WebAssembly is not loaded yet: await init() before a synchronous call";
      throw new SkrenderError("ERR_SKRENDER_MISSING", message);
    }
    const engine = new WasmEngine(this.#module, "files" in origin ? origin.files : undefined);
    const reply = engine.runSync(setup);
    return { reply, engine: reply.number("status") ? undefined : engine };
  }

  async #load(source?: WasmSource | Promise<WasmSource>): Promise<void> {
    const origin = this.#origin;
    this.#module ??= await compile(source ?? ("read" in origin ? origin.read() : origin.locate()));
  }
}
