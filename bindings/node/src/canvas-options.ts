// The arguments of a canvas's calls, and their checks.
import * as check from "./checks.js";
import type { Check } from "./checks.js";
import { Message } from "./message.js";
import { CALL, ENCODING, PIXELS } from "./options.js";
import type { Antialias, CallOptions, EncodeOptions, StillFormat } from "./types.js";

export type Point = readonly [x: number, y: number];

/** Linear from `from` to `to`, or radial around `center`. */
export type Gradient = ({ from: Point; to: Point } | { center: Point; radius: number }) & {
  /** Offsets run from 0 to 1. */
  stops: readonly (readonly [offset: number, color: string])[];
  spread?: "pad" | "repeat" | "reflect";
};

/** A CSS colour or a gradient. */
export type Paint = string | Gradient;

export interface FillStyle {
  rule?: "nonzero" | "evenodd";
}

export interface StrokeStyle {
  width?: number;
  cap?: "butt" | "round" | "square";
  join?: "miter" | "round" | "bevel" | "miter-clip";
  miterLimit?: number;
  dashes?: readonly number[];
  dashOffset?: number;
}

export interface TextStyle {
  /** A list as in CSS, such as "Inter, sans-serif". */
  family?: string;
  /** In pixels. The default is 16. */
  size?: number;
  weight?: number;
  italic?: boolean;
  letterSpacing?: number;
  language?: string;
  align?: "left" | "center" | "right";
}

export interface ParagraphStyle extends TextStyle {
  /** In pixels, from one baseline to the next. */
  lineHeight?: number;
}

export interface TextMetrics {
  width: number;
  ascent: number;
  descent: number;
  lineHeight: number;
}

// In the order of skr_blend.
const BLEND_MODES = [
  "normal",
  "multiply",
  "screen",
  "overlay",
  "darken",
  "lighten",
  "color-dodge",
  "color-burn",
  "hard-light",
  "soft-light",
  "difference",
  "exclusion",
  "hue",
  "saturation",
  "color",
  "luminosity",
] as const;

export interface GroupEffects {
  opacity?: number;
  blend?: (typeof BLEND_MODES)[number];
}

export interface CanvasPixelOptions extends CallOptions {
  /** Multiplies the canvas's size. */
  zoom?: number;
  background?: string;
  antialias?: Antialias;
}

export interface CanvasOutputOptions extends CanvasPixelOptions, EncodeOptions<StillFormat> {}

export const FILL = { rule: check.choice(["nonzero", "evenodd"]) };

export const STROKE = {
  width: check.notNegative,
  cap: check.choice(["butt", "round", "square"]),
  join: check.choice(["miter", "round", "bevel", "miter-clip"]),
  miterLimit: check.positive,
  dashes: check.listOf(check.notNegative),
  dashOffset: check.finite,
};

export const TEXT = {
  family: check.text,
  size: check.positive,
  weight: check.between(1, 1000),
  italic: check.flag,
  letterSpacing: check.finite,
  language: check.text,
  align: check.choice(["left", "center", "right"]),
};

export const PARAGRAPH = { ...TEXT, lineHeight: check.positive };
export const GROUP = { opacity: check.between(0, 1), blend: check.choice(BLEND_MODES) };

const { zoom, background, antialias } = PIXELS;
export const CANVAS_PIXELS = { zoom, background, antialias, ...CALL };
export const CANVAS_OUTPUT = { ...CANVAS_PIXELS, ...ENCODING };

const stop: Check<Message> = (value, name) => {
  const [offset, color] = check.listOf((item) => item)(value, name);
  return new Message().addAll({
    offset: check.between(0, 1)(offset, `the offset of ${name}`),
    color: check.text(color, `the colour of ${name}`),
  });
};

const GRADIENT = {
  from: check.point,
  to: check.point,
  center: check.point,
  radius: check.notNegative,
  stops: check.listOf(stop),
  spread: check.choice(["pad", "repeat", "reflect"]),
};

export function readPaint(paint: unknown): { color: string } | { gradient: Message } {
  if (typeof paint === "string") return { color: check.text(paint, "the paint") };
  if (typeof paint !== "object" || !paint)
    check.refuse(paint, "the paint", "a colour or a gradient");
  const { from, to, center, radius, stops, spread } = check.readOptions(
    GRADIENT,
    paint,
    "a gradient",
  );
  const isLinear = from && to && !center && radius === undefined;
  const isRadial = center && radius !== undefined && !from && !to;
  if (!stops?.length || !(isLinear || isRadial)) {
    throw new TypeError("a gradient needs stops, and either from and to, or center and radius");
  }
  const gradient = new Message();
  gradient.addAll({
    kind: isLinear ? 0 : 1,
    from: from ?? center,
    to: to ?? center,
    radius,
    spread,
  });
  for (const each of stops) gradient.add("stop", each);
  return { gradient };
}

/** The fields of an encoded picture, or of bare pixels. */
export function readImage(image: unknown): Record<string, Uint8Array | number> {
  const file = check.asBytes(image);
  if (file) return { file };
  const { data, width, height } = (image ?? {}) as Record<string, unknown>;
  if (!data) check.refuse(image, "the image", "a file's bytes or { data, width, height }");
  const side = check.whole(1, 2 ** 32 - 1);
  return {
    pixels: check.bytes(data, "data"),
    width: side(width, "width"),
    height: side(height, "height"),
  };
}
