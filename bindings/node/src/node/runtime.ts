// Chooses between the addon and WebAssembly.
import { Runtime } from "../runtime.js";
import { nodeHost } from "./host.js";
import { loadNativeBackend } from "./native.js";
import { hasWasm, wasmRuntime } from "./wasm.js";

function chooseRuntime(): Runtime<Buffer> {
  try {
    return new Runtime(loadNativeBackend(), nodeHost);
  } catch (error) {
    if (hasWasm()) return wasmRuntime;
    throw error;
  }
}

export const runtime = chooseRuntime();
