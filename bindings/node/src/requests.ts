// Turns checked options into the fields of a request, by the same rules as the skrender command.
import * as check from "./checks.js";
import type { Checked } from "./checks.js";
import { Message } from "./message.js";
import type { ENCODING, Length, OUTPUT, PARSING, PIXELS } from "./options.js";
import type { Path } from "./types.js";

export const DEFAULT_DPI = 96;

/** Makes a path absolute, or throws where there are no files. */
export type Resolve = (path: Path) => string;

export type Source = { svg: string | Uint8Array; path?: undefined } | { path: string };

/** Text reaches the engine as UTF-8, whatever its file once had. Columns stay as they were. */
function dropEncoding(markup: string): string {
  const [, before, declaration] =
    /^(\s*<\?xml\s[^>]{0,200}?)(encoding\s*=\s*(?:"[^"]*"|'[^']*'))/.exec(markup) ?? [];
  if (!before || !declaration) return markup;
  const rest = markup.slice(before.length + declaration.length);
  return before + declaration.replace(/\S/g, " ") + rest;
}

export function readSource(svg: unknown, resolve: Resolve): Source {
  if (check.isA(svg, "URL")) return { path: resolve(svg as URL) };
  if (typeof svg !== "string") {
    const wanted = "markup, bytes or a file: URL";
    return { svg: check.asBytes(svg) ?? check.refuse(svg, "the document", wanted) };
  }
  if (/\.svgz?$/i.test(svg.slice(-5)) && !svg.includes("<")) {
    check.refuse(svg, "the document", "markup (a path goes to renderFile() or Document.open())");
  }
  return { svg: dropEncoding(svg) };
}

export function addDocument(
  request: Message,
  source: Source,
  options: Checked<typeof PARSING>,
  resolve: Resolve,
): void {
  request.addAll({
    ...source,
    dpi: options.dpi,
    fontSize: options.fontSize,
    viewportWidth: options.viewport?.width,
    viewportHeight: options.viewport?.height,
    languages: options.languages?.join(","),
    colorScheme: options.colorScheme,
    stylesheet: options.stylesheet,
    shapeRendering: options.shapeRendering,
    textRendering: options.textRendering,
    imageRendering: options.imageRendering,
    resources: options.resources?.reduce((all, [url, bytes]) => all.add(url, bytes), new Message()),
    resourcesDir: options.resourcesDir && resolve(options.resourcesDir),
    noFiles: options.noFiles,
    strict: options.strict,
    time: options.time,
  });
  for (const folder of options.allowDirs ?? []) request.add("allowDir", resolve(folder));
}

/**
 * The document is laid out at `dpi`. With a resolution it is then enlarged as a whole, unless a
 * width or a height sets its size, and the options' lengths are converted at that resolution.
 */
export function addLayout(request: Message, options: Checked<typeof PIXELS>, dpi: number): void {
  if (options.region && options.area) {
    throw new TypeError("region and area both say what is shown; give only one");
  }
  const resolution = options.resolution ?? dpi;
  const pixels = (length?: Length) =>
    length && (length.pixels ?? 0) + (length.inches ?? 0) * resolution;
  const side = (length?: Length) => length && Math.max(Math.round(pixels(length) ?? 0), 1);
  let xZoom = options.xZoom ?? options.zoom;
  let yZoom = options.yZoom ?? options.zoom;
  if (options.resolution && (xZoom || yZoom || !(options.width || options.height))) {
    xZoom = ((xZoom ?? 1) * resolution) / dpi;
    yZoom = ((yZoom ?? 1) * resolution) / dpi;
  }
  request.addAll({
    width: side(options.width),
    height: side(options.height),
    fit: options.fit,
    xZoom,
    yZoom,
    resolution,
    padding: pixels(options.padding),
    paddingShare: options.padding?.percent && options.padding.percent / 100,
    pageWidth: side(options.pageWidth),
    pageHeight: side(options.pageHeight),
    left: pixels(options.left),
    top: pixels(options.top),
    element: options.exportId?.replace(/^#/, ""),
    area: options.area,
    region: options.region,
    trim: options.trim,
    rotate: options.rotate && ((options.rotate % 360) + 360) % 360,
    background: backgroundOf(options),
    antialias: options.antialias,
  });
}

export const backgroundOf = ({ background }: { background?: string }): string | undefined =>
  background === "none" ? undefined : background;

export const STILL_FORMATS = ["png", "jpeg", "jpg", "webp"];
const FORMATS = [...STILL_FORMATS, "apng", "gif", "ico"];

/** Returns the format. `output` is that option, made absolute. */
export function addEncoding(
  request: Message,
  options: Checked<typeof ENCODING>,
  output: string | undefined,
  formats: string[],
): string {
  const extension = /[^/\\]\.(\w+)$/.exec(output ?? "")?.[1]?.toLowerCase();
  const word = options.format ?? extension ?? "png";
  check.choice(formats)(word, options.format === undefined ? "the extension of output" : "format");
  const format = word === "jpg" ? "jpeg" : word;
  if (options.colors && format !== "png" && format !== "gif") {
    throw new TypeError(`colors is for PNG and GIF, and not for ${format}`);
  }
  const { quality, compression, colors } = options;
  request.addAll({ format, quality, compression, colors });
  return format;
}

/** An icon's pictures are square, and keep the drawing's aspect ratio. */
function addIcon(request: Message, options: Checked<typeof OUTPUT>): void {
  if (options.width || options.height || options.zoom || options.xZoom || options.yZoom) {
    throw new TypeError("an icon takes sizes, and neither a width, a height nor a zoom");
  }
  const sizes = [...new Set(options.sizes ?? [16, 32, 48])];
  const CONTAIN = 1;
  request.addAll({ sizes: sizes.flatMap((side) => [side, side]), fit: options.fit ?? CONTAIN });
  request.addAll({ xZoom: 0, yZoom: 0 }); // the first field of a name counts
}

/** What kind of file a request asks for. `time` is the document's moment, unless it is at rest. */
export function addFile(
  request: Message,
  options: Checked<typeof OUTPUT>,
  { output, dpi, time }: { output: string | undefined; dpi: number; time: number | undefined },
): "still" | "icon" | "animation" {
  const format = addEncoding(request, options, output, FORMATS);
  const { fps, duration, loop, maxFrames } = options;
  const wantsFrames = (fps ?? duration ?? loop) !== undefined;
  if (wantsFrames && (format === "jpeg" || format === "ico")) {
    throw new TypeError(`${format} cannot be animated; time chooses its moment`);
  }
  if (wantsFrames && options.colors && format !== "gif") {
    throw new TypeError("colors is for GIF and still PNG files");
  }
  if (format === "ico") addIcon(request, options);
  else if (options.sizes) throw new TypeError('sizes is for the format "ico"');
  addLayout(request, options, dpi);
  if (!wantsFrames && format !== "apng" && format !== "gif") {
    return format === "ico" ? "icon" : "still";
  }
  const still = !wantsFrames && time !== undefined;
  request.addAll({ animated: true, still, fps, duration, loop, maxFrames });
  return "animation";
}
