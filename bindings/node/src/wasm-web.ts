// "skrender/wasm" in browsers and edge runtimes, which have neither files nor system fonts.
import { canvasClass, type BaseCanvas } from "./canvas.js";
import { documentClass, type BaseDocument } from "./document.js";
import { renderFunctions } from "./render.js";
import { Runtime } from "./runtime.js";
import { WasmBackend } from "./wasm-backend.js";

// Bundlers know this form, and copy the file.
const wasm = new WasmBackend({ locate: () => new URL("../skrender.wasm", import.meta.url) });
const runtime = new Runtime(wasm, {
  files: undefined,
  warn: (text) => console.warn(`skrender: ${text}`),
  wrap: (bytes) => bytes,
});

export * from "./common.js";

export const backend = runtime.backend.name;
export const init = wasm.init;

export const { render, renderSync, renderFile, renderFileSync, renderPixels, renderPixelsSync } =
  renderFunctions(runtime);
export const Document = documentClass(runtime);
export type Document = BaseDocument<Uint8Array<ArrayBuffer>>;
export const Canvas = canvasClass(runtime);
export type Canvas = BaseCanvas<Uint8Array<ArrayBuffer>>;
