// The public options and values. The options are those of the skrender command, in camel case.
import type { Warning } from "./errors.js";

export type Bytes = ArrayBufferView | ArrayBufferLike;

/** Markup, the bytes of an .svg or .svgz file, or a `file:` URL. A string is never a path. */
export type Svg = string | Bytes | URL;

export type Path = string | URL;

/** Pixels, or a length with a unit, such as "10cm". */
export type Length = number | `${number}${"px" | "in" | "cm" | "mm" | "pt" | "pc"}`;

export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

/** Rows of RGBA with straight alpha. Where there is an `ImageData` class, this is one of them. */
export interface Pixels {
  readonly data: Uint8ClampedArray<ArrayBuffer>;
  readonly width: number;
  readonly height: number;
  readonly colorSpace: "srgb";
}

/** Calls that agree on these share their warm contexts and fonts. */
export interface SetupOptions {
  /** Fonts as bytes, or the paths of fonts and folders. They come before the system's. */
  fonts?: readonly (Bytes | Path)[];
  /** The default is true. A browser has none to give. */
  systemFonts?: boolean;
  /** For text that names no family, or none that is installed. */
  fontFamily?: string;
  serifFamily?: string;
  sansSerifFamily?: string;
  monospaceFamily?: string;
  cursiveFamily?: string;
  fantasyFamily?: string;
  /** "native", the default; "auto"; or an OpenCL device: "cpu", "gpu" or its number. */
  device?: string;
  /** The most threads for one picture. */
  threads?: number;
  /** Limits for each document, as in `skrender --help`. `Infinity` removes one. */
  maxInput?: number;
  maxElements?: number;
  maxInstances?: number;
  maxDepth?: number;
  maxEntities?: number;
  maxEntityText?: number;
  maxSide?: number;
  maxPixels?: number;
  maxDashes?: number;
  maxMemory?: number;
  maxWork?: number;
}

export interface CallOptions {
  /** Stops the work. WebAssembly and synchronous calls look at it only before they start. */
  signal?: AbortSignal;
  /** In seconds, from when the work starts. */
  timeout?: number;
  /** Receives warnings, in place of `process.emitWarning()` or `console.warn()`. */
  onWarning?: (warning: Warning) => void;
}

export interface LoadOptions extends SetupOptions, CallOptions {
  /** Pixels per inch, for the units in, cm, mm, pt and pc. The default is 96. */
  dpi?: number;
  /** In pixels, for text that sets none. The default is 16. */
  fontSize?: number;
  /** What percentages in the root's width and height refer to. */
  viewport?: { width: number; height: number };
  /** For `systemLanguage`. The default is ["en"]. */
  languages?: readonly string[];
  colorScheme?: "light" | "dark";
  /** CSS text. The document's own rules win, unless this says !important. */
  stylesheet?: string;
  shapeRendering?: "geometricPrecision" | "crispEdges" | "optimizeSpeed";
  textRendering?: "optimizeLegibility" | "geometricPrecision" | "optimizeSpeed";
  imageRendering?: "optimizeQuality" | "optimizeSpeed" | "pixelated";
  /** The bytes of what the document links to, by URL as it is spelled there. Nothing is fetched. */
  resources?: Readonly<Record<string, Bytes>>;
  /** The folder whose files the document may use. It is a file's own folder, and none for markup. */
  resourcesDir?: Path;
  /** More such folders. */
  allowDirs?: readonly Path[];
  noFiles?: boolean;
  /** Makes the first warning an error. */
  strict?: boolean;
  /** The moment of its animations, in seconds. The default is to show them at rest. */
  time?: number;
}

export type Antialias = "area" | "seamless" | "none";

export interface PixelOptions extends CallOptions {
  /** One alone keeps the aspect ratio. */
  width?: Length;
  height?: Length;
  /** With both: "fill", the default, stretches; "contain" adds margins; "cover" crops. */
  fit?: "fill" | "contain" | "cover" | "inside";
  /** Multiplies the document's own size. A width and a height are then upper limits. */
  zoom?: number;
  xZoom?: number;
  yZoom?: number;
  /** Draws for print at so many dots per inch, and records that in the file. */
  resolution?: number;
  /** A margin on each side. A percentage is of the longer side. */
  padding?: Length | `${number}%`;
  /** Put the sized drawing on a page of this size, at `left` and `top`. */
  pageWidth?: Length;
  pageHeight?: Length;
  left?: Length;
  top?: Length;
  /** Draws only the element with this id, cropped to its box. */
  exportId?: string;
  area?: "auto" | "page" | "drawing" | "cropped";
  /** The rectangle to show, in pixels of the document at its own size. */
  region?: Box;
  /** Crops to the pixels that the document touches. */
  trim?: boolean;
  /** A multiple of 90 degrees, clockwise. */
  rotate?: number;
  /** A CSS colour. The default is none. */
  background?: string;
  antialias?: Antialias;
  /** The moment to draw, or at which an animation starts, in seconds. */
  time?: number;
}

export interface EncodeOptions<Format> {
  /** The default follows the extension of `output`, or else is "png". */
  format?: Format;
  /** From 1 to 100, for JPEG and WebP. The default is 90, and WebP at 100 is lossless. */
  quality?: number;
  compression?: "default" | "fast" | "best";
  /** Reduces a PNG or a GIF to a dithered palette of 2 to 256 colours. */
  colors?: number;
  /** Also writes the bytes to this file, which appears whole or not at all. */
  output?: Path;
}

export type StillFormat = "png" | "jpeg" | "jpg" | "webp";

export interface FrameOptions extends PixelOptions {
  /** The default is 30, and 25 for GIF. */
  fps?: number;
  /** In seconds. The default is one seamless loop, or up to the end. */
  duration?: number;
}

/** `fps`, `duration` or `loop` make a PNG or a WebP animated. */
export interface OutputOptions
  extends FrameOptions, EncodeOptions<StillFormat | "apng" | "gif" | "ico"> {
  /** How often an animation plays; 0 is for ever. */
  loop?: number;
  maxFrames?: number;
  /** The sides of an icon's pictures. The default is [16, 32, 48]. */
  sizes?: readonly number[];
}

export interface RenderOptions extends LoadOptions, OutputOptions {}
export interface RenderPixelsOptions extends LoadOptions, PixelOptions {}
