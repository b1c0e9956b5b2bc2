// "skrender" in Node: the addon, or WebAssembly where no addon fits.
/// <reference types="node" preserve="true" />
import { canvasClass, type BaseCanvas } from "./canvas.js";
import { documentClass, type BaseDocument } from "./document.js";
import { renderFunctions } from "./render.js";
import { runtime } from "./node/runtime.js";

export * from "./common.js";

/** Which of the two is in use. */
export const backend = runtime.backend.name;

export const { render, renderSync, renderFile, renderFileSync, renderPixels, renderPixelsSync } =
  renderFunctions(runtime);
export const Document = documentClass(runtime);
export type Document = BaseDocument<Buffer>;
export const Canvas = canvasClass(runtime);
export type Canvas = BaseCanvas<Buffer>;
