// "skrender/wasm" in Node, where it can also read files and the system's fonts.
/// <reference types="node" preserve="true" />
import { canvasClass, type BaseCanvas } from "./canvas.js";
import { documentClass, type BaseDocument } from "./document.js";
import { renderFunctions } from "./render.js";
import { wasmBackend, wasmRuntime as runtime } from "./node/wasm.js";

export * from "./common.js";

export const backend = runtime.backend.name;
export const init = wasmBackend.init;

export const { render, renderSync, renderFile, renderFileSync, renderPixels, renderPixelsSync } =
  renderFunctions(runtime);
export const Document = documentClass(runtime);
export type Document = BaseDocument<Buffer>;
export const Canvas = canvasClass(runtime);
export type Canvas = BaseCanvas<Buffer>;
