// A check for each option of types.ts, in tables that each call puts together as it needs.
import * as check from "./checks.js";
import type { Check } from "./checks.js";
import type { Warning } from "./errors.js";
import type * as types from "./types.js";

/** The compiler then makes sure that a table has just the options of its interface. */
type TableOf<Options, Without = object> = Record<
  Exclude<keyof Options, keyof Without>,
  Check<unknown>
>;

export const path: Check<types.Path> = (value, name) => {
  if (check.isA(value, "URL")) return value as URL;
  if (typeof value === "string" && value) return check.text(value, name);
  return check.refuse(value, name, "a path or a file: URL");
};

const font: Check<Uint8Array | types.Path> = (value, name) =>
  check.asBytes(value) ??
  (typeof value === "string" || check.isA(value, "URL")
    ? path(value, name)
    : check.refuse(value, name, "a font's bytes or its path"));

const limit = check.numberThat("a number of 0 or more, or Infinity", (n) => n >= 0);

export const LIMITS = {
  maxInput: limit,
  maxElements: limit,
  maxInstances: limit,
  maxDepth: limit,
  maxEntities: limit,
  maxEntityText: limit,
  maxSide: limit,
  maxPixels: limit,
  maxDashes: limit,
  maxMemory: limit,
  maxWork: limit,
};

export const SETUP = {
  fonts: check.listOf(font),
  systemFonts: check.flag,
  fontFamily: check.text,
  serifFamily: check.text,
  sansSerifFamily: check.text,
  monospaceFamily: check.text,
  cursiveFamily: check.text,
  fantasyFamily: check.text,
  device: check.text,
  threads: check.whole(1, 256),
  ...LIMITS,
} satisfies TableOf<types.SetupOptions>;

const signal: Check<AbortSignal> = (value, name) =>
  typeof (value as AbortSignal | null)?.throwIfAborted === "function"
    ? (value as AbortSignal)
    : check.refuse(value, name, "an AbortSignal");

export const CALL = {
  signal,
  timeout: check.positive,
  onWarning: check.callback as Check<(warning: Warning) => void>,
} satisfies TableOf<types.CallOptions>;

/** Gives whether the word is a crisp one, which is what skr_rendering tells. */
function rendering(smooth: string[], crisp: string[]): Check<boolean> {
  const numberOf = check.choice([...smooth, ...crisp]);
  return (value, name) => numberOf(value, name) >= smooth.length;
}

const size: Check<{ width: number; height: number }> = (value, name) => ({
  width: check.positive(check.record(value, name).width, `${name}.width`),
  height: check.positive(check.record(value, name).height, `${name}.height`),
});

const resources: Check<[url: string, bytes: Uint8Array][]> = (value, name) =>
  (check.isA(value, "Map")
    ? [...(value as Map<unknown, unknown>)]
    : Object.entries(check.record(value, name))
  ).map(([url, bytes]) => [
    check.text(url, `each URL of ${name}`),
    check.bytes(bytes, `each of ${name}`),
  ]);

/** How a document is read. */
export const PARSING = {
  dpi: check.positive,
  fontSize: check.positive,
  viewport: size,
  languages: check.listOf(check.text),
  colorScheme: check.choice(["light", "dark"]),
  stylesheet: check.text,
  shapeRendering: rendering(["geometricPrecision"], ["crispEdges", "optimizeSpeed"]),
  textRendering: rendering(["optimizeLegibility", "geometricPrecision"], ["optimizeSpeed"]),
  imageRendering: rendering(["optimizeQuality"], ["optimizeSpeed", "pixelated"]),
  resources,
  resourcesDir: path,
  allowDirs: check.listOf(path),
  noFiles: check.flag,
  strict: check.flag,
  time: check.notNegative,
} satisfies TableOf<types.LoadOptions, types.SetupOptions & types.CallOptions>;

export interface Length {
  pixels?: number;
  inches?: number;
  percent?: number;
}

const PER_INCH: Record<string, number> = { in: 1, cm: 2.54, mm: 25.4, pt: 72, pc: 6 };

function length(checkNumber: Check<number>, takesPercent = false): Check<Length> {
  return (value, name) => {
    if (typeof value !== "string") return { pixels: checkNumber(value, name) };
    const [, digits, unit] = /^(-?(?:\d+(?:\.\d*)?|\.\d+))(px|in|cm|mm|pt|pc|%)$/.exec(value) ?? [];
    if (!unit || (unit === "%" && !takesPercent)) {
      check.refuse(value, name, 'a number of pixels or a length such as "10cm"');
    }
    const number = checkNumber(Number(digits), name);
    const perInch = PER_INCH[unit];
    if (perInch) return { inches: number * (1 / perInch) };
    return unit === "%" ? { percent: number } : { pixels: number };
  };
}

export const PIXELS = {
  width: length(check.positive),
  height: length(check.positive),
  fit: check.choice(["fill", "contain", "cover", "inside"]),
  zoom: check.positive,
  xZoom: check.positive,
  yZoom: check.positive,
  resolution: check.positive,
  padding: length(check.notNegative, true),
  pageWidth: length(check.positive),
  pageHeight: length(check.positive),
  left: length(check.finite),
  top: length(check.finite),
  exportId: check.text,
  area: check.choice(["auto", "page", "drawing", "cropped"]),
  region: check.box,
  trim: check.flag,
  rotate: check.numberThat("a multiple of 90 degrees", (n) => n % 90 === 0),
  background: check.text,
  antialias: check.choice(["area", "seamless", "none"]),
  time: check.notNegative,
  ...CALL,
} satisfies TableOf<types.PixelOptions>;

export const ENCODING = {
  format: check.text,
  quality: check.whole(1, 100),
  compression: check.choice(["default", "fast", "best"]),
  colors: check.whole(2, 256),
  output: path,
} satisfies TableOf<types.EncodeOptions<string>>;

export const FRAMES = {
  ...PIXELS,
  fps: check.between(0.01, 1000),
  duration: check.positive,
} satisfies TableOf<types.FrameOptions>;

export const OUTPUT = {
  ...FRAMES,
  ...ENCODING,
  loop: check.whole(0, 65535),
  maxFrames: limit,
  sizes: check.listOf(check.whole(1, 256)),
} satisfies TableOf<types.OutputOptions>;

export const LOAD = { ...PARSING, ...SETUP, ...CALL };
export const RENDER = { ...OUTPUT, ...LOAD };
export const RENDER_PIXELS = { ...PIXELS, ...LOAD };
