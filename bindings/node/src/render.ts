// The calls that load a document, draw it once and forget it.
import { readOptions } from "./checks.js";
import { Message } from "./message.js";
import { path as checkPath, RENDER, RENDER_PIXELS } from "./options.js";
import {
  addDocument,
  addFile,
  addLayout,
  DEFAULT_DPI,
  readSource,
  type Source,
} from "./requests.js";
import { pixelsOf, type Runtime } from "./runtime.js";
import type { Path, Pixels, RenderOptions, RenderPixelsOptions, Svg } from "./types.js";

export interface RenderFunctions<Output> {
  /** Draws a document as a PNG, or as the format that the options name. */
  render(svg: Svg, options?: RenderOptions): Promise<Output>;
  renderSync(svg: Svg, options?: RenderOptions): Output;
  /** Draws a file, which may use the images and fonts under its folder. */
  renderFile(path: Path, options?: RenderOptions): Promise<Output>;
  renderFileSync(path: Path, options?: RenderOptions): Output;
  /** Draws a document to bare pixels, as `putImageData()` takes them. */
  renderPixels(svg: Svg, options?: RenderPixelsOptions): Promise<Pixels>;
  renderPixelsSync(svg: Svg, options?: RenderPixelsOptions): Pixels;
}

export function renderFunctions<Output>(runtime: Runtime<Output>): RenderFunctions<Output> {
  const fromSvg = (svg: Svg) => readSource(svg, runtime.resolve);
  const fromPath = (path: Path) => ({ path: runtime.resolve(checkPath(path, "the path")) });

  function planFile(source: Source, given: unknown) {
    const options = readOptions(RENDER, given, "render()");
    const output = options.output && runtime.resolve(options.output);
    const request = Message.request("convert").add("timeout", options.timeout);
    addFile(request, options, { output, dpi: options.dpi ?? DEFAULT_DPI, time: options.time });
    addDocument(request, source, options, runtime.resolve);
    const call = { ...options, path: source.path };
    return { pool: runtime.pool(options), request, call, output };
  }

  function planPixels(source: Source, given: unknown) {
    const options = readOptions(RENDER_PIXELS, given, "renderPixels()");
    const request = Message.request("convert").addAll({
      timeout: options.timeout,
      format: "pixels",
    });
    addLayout(request, options, options.dpi ?? DEFAULT_DPI);
    addDocument(request, source, options, runtime.resolve);
    return [runtime.pool(options), request, { ...options, path: source.path }] as const;
  }

  async function file(source: Source, given: unknown): Promise<Output> {
    const { pool, request, call, output } = planFile(source, given);
    const reply = await runtime.run(pool, request, call);
    return runtime.file(reply, output, reply.texts("usedFile").concat(source.path ?? []));
  }

  function fileSync(source: Source, given: unknown): Output {
    const { pool, request, call, output } = planFile(source, given);
    const reply = runtime.runSync(pool, request, call);
    return runtime.fileSync(reply, output, reply.texts("usedFile").concat(source.path ?? []));
  }

  return {
    render: async (svg, options) => file(fromSvg(svg), options),
    renderSync: (svg, options) => fileSync(fromSvg(svg), options),
    renderFile: async (path, options) => file(fromPath(path), options),
    renderFileSync: (path, options) => fileSync(fromPath(path), options),
    renderPixels: async (svg, options) =>
      pixelsOf(await runtime.run(...planPixels(fromSvg(svg), options))),
    renderPixelsSync: (svg, options) =>
      pixelsOf(runtime.runSync(...planPixels(fromSvg(svg), options))),
  };
}
