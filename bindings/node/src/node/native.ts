// Engines in the addon, each on a thread of its own.
import { existsSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import type { Backend, Engine } from "../backend.js";
import { SkrenderError } from "../errors.js";
import { Reply } from "../message.js";

type Handle = object;
type Bytes = Uint8Array<ArrayBuffer>;
/** It is undefined if there was no memory. */
type RawReply = [fields: Bytes, output: Bytes, handle?: Handle] | undefined;

/** The exports of native/addon.c. */
interface Addon {
  open(setup: Uint8Array): RawReply;
  runSync(handle: Handle, request: Uint8Array): RawReply;
  run(handle: Handle, request: Uint8Array, ticket: number): Promise<RawReply> | undefined;
  cancel(handle: Handle, ticket: number): void;
  close(handle: Handle): void;
  adjustMemory(change: number): void;
}

// An engine draws on all cores, but parses on one. A few engines fill those gaps, and more would
// only hold more memory.
const MAX_ENGINES = 4;

/** Where the addon and the command for this machine are, if the package has them. */
export const NATIVE_FOLDER = join(__dirname, "..", "..", `${process.platform}-${process.arch}`);

function replyOf(raw: RawReply): Reply {
  if (!raw) throw new SkrenderError("ERR_SKRENDER_MEMORY", "out of memory");
  return new Reply(raw[0], raw[1]);
}

function engineOf(addon: Addon, handle: Handle): Engine {
  return {
    runSync: (request) => replyOf(addon.runSync(handle, request)),
    run: async (request, ticket) => replyOf(await addon.run(handle, request, ticket)),
    cancel: (ticket) => addon.cancel(handle, ticket),
    close: () => addon.close(handle),
  };
}

/** It throws if no addon fits: on another processor, with musl, or under --no-addons. */
export function loadNativeBackend(): Backend {
  const path = join(NATIVE_FOLDER, "skrender.node");
  if (!existsSync(path))
    throw new Error(`there is no addon for ${process.platform}-${process.arch}`);
  const addon = require(path) as Addon;
  return {
    name: "native",
    concurrency: Math.min(Math.max(availableParallelism(), 2), MAX_ENGINES),
    adjustMemory: addon.adjustMemory,
    open(setup) {
      const raw = addon.open(setup);
      return { reply: replyOf(raw), engine: raw?.[2] && engineOf(addon, raw[2]) };
    },
  };
}
