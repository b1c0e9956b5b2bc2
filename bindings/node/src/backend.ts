// What the package needs from below: engines to run requests, and the system that it runs on.
import type { Reply } from "./message.js";

/** One engine of native/engine.h. It runs its requests in the order that they came. */
export interface Engine {
  runSync(request: Uint8Array): Reply;
  /** The ticket is any number that names the request for `cancel()`. */
  run(request: Uint8Array, ticket: number): Promise<Reply>;
  cancel(ticket: number): void;
  /** No request may be pending. */
  close(): void;
}

export interface Backend {
  readonly name: "native" | "wasm";
  /** How many engines are worth running beside the caller. 0 means that they run on its thread. */
  readonly concurrency: number;
  /** Gives a promise if no engine can be opened before it resolves. */
  prepare?(): Promise<void> | undefined;
  /** If the setup is refused there is no engine, and the reply says why. */
  open(setup: Uint8Array): { reply: Reply; engine: Engine | undefined };
  /** Tells the garbage collector of memory that it cannot see. */
  adjustMemory?(change: number): void;
}

export interface Files {
  /** Makes a path or a `file:` URL absolute. */
  resolve(path: string | URL): string;
  /** The version changes whenever the file or folder does. */
  describe(path: string): { isFolder: boolean; size: number; version: string };
  /** The file appears whole or not at all, and never replaces one of `inputs`. */
  write(path: string, bytes: Uint8Array, inputs: string[]): Promise<void>;
  writeSync(path: string, bytes: Uint8Array, inputs: string[]): void;
}

/** Node or a browser. `Output` is the class that files come in there. */
export interface Host<Output> {
  /** A browser has none. */
  readonly files: Files | undefined;
  warn(text: string): void;
  wrap(bytes: Uint8Array<ArrayBuffer>): Output;
}
