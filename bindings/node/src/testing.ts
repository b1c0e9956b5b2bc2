// "skrender/testing": golden tests for Vitest and Jest.
//
//   expect.extend({ toMatchGolden });
//   expect(svg).toMatchGolden("goldens/chart.png", { render: { width: 400 } });
import { existsSync, mkdirSync, readFileSync, rmSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { readImage } from "./canvas-options.js";
import * as check from "./checks.js";
import { SkrenderError } from "./errors.js";
import { renderPixelsSync } from "./index.js";
import { Message, type Reply } from "./message.js";
import { runtime } from "./node/runtime.js";
import { path as checkPath } from "./options.js";
import type { Box, Path, RenderPixelsOptions, Svg } from "./types.js";

export interface GoldenOptions {
  /** How an SVG, a Document or a Canvas is drawn. */
  render?: RenderPixelsOptions;
  /** How far a channel may be off, of 255. The default is 2. */
  tolerance?: number;
  /** Forgives what another way of anti-aliasing would explain. */
  allowAntialiasing?: boolean;
  /** So many pixels may differ, or this share of them, from 0 to 1. */
  allowedPixels?: number;
  allowedShare?: number;
  /** Colours within this CIEDE2000 distance are the same. About 1 is the least that shows. */
  deltaE?: number;
  ignore?: readonly Box[];
}

/** Let Vitest's `Matchers` or Jest's extend this, and TypeScript knows the matcher. */
export interface GoldenMatchers<Result = void> {
  /** A relative path starts at the test file's folder. */
  toMatchGolden(golden: Path, options?: GoldenOptions): Result;
}

const COMPARISON = {
  tolerance: check.whole(0, 255),
  allowAntialiasing: check.flag,
  allowedPixels: check.whole(0, Number.MAX_SAFE_INTEGER),
  allowedShare: check.between(0, 1),
  deltaE: check.notNegative,
  ignore: (value: unknown, name: string) => check.listOf(check.box)(value, name).flat(),
};

/** What both runners give a matcher as `this`. */
interface MatcherState {
  isNot?: boolean;
  testPath?: string;
  snapshotState?: { _updateSnapshot?: string; snapshotUpdateState?: string };
}

function isUpdating({ snapshotState }: MatcherState): boolean {
  const mode = snapshotState?.snapshotUpdateState ?? snapshotState?.["_updateSnapshot"];
  return mode === "all" || process.env.SKRENDER_UPDATE_GOLDENS === "1";
}

const isImageFile = (bytes: Uint8Array) =>
  /^(\x89PNG|\xff\xd8|GIF8|RIFF|BM)/.test(String.fromCharCode(...bytes.subarray(0, 4)));

function pictureOf(received: unknown, options: RenderPixelsOptions | undefined): unknown {
  const drawable = received as { pixelsSync?(options: unknown): unknown } | null | undefined;
  if (drawable?.pixelsSync) return drawable.pixelsSync(options);
  if (check.isA(received, "Promise"))
    throw new TypeError("await the picture before it is compared");
  const bytes = check.asBytes(received);
  const isSvg = bytes
    ? !isImageFile(bytes)
    : typeof received === "string" || check.isA(received, "URL");
  return isSvg ? renderPixelsSync(received as Svg, options) : received;
}

/** Without a golden, the output is the picture as a PNG. */
function compare(actual: Message, golden?: string, options = {}): Reply {
  const request = Message.request("compare").addAll({ actual, ...options });
  if (golden) request.add("golden", new Message().add("file", readFileSync(golden)));
  return runtime.runSync(runtime.pool({}), request, { path: golden });
}

function write(path: string, bytes: Uint8Array): void {
  mkdirSync(dirname(path), { recursive: true });
  runtime.files.writeSync(path, bytes, []);
}

function describe(result: Reply): string {
  const [goldenWidth, goldenHeight, width, height] = result.numbers("sizes");
  if (width !== goldenWidth || height !== goldenHeight) {
    return `it is ${width}x${height}, and the golden is ${goldenWidth}x${goldenHeight}`;
  }
  return `${result.number("different")} pixels differ, by up to ${result.number("largest")} of 255`;
}

/**
 * Compares markup, a Document, a Canvas, pixels or an image file's bytes with a PNG. A failure
 * leaves NAME.actual.png and NAME.diff.png beside it. The runner's -u, or SKRENDER_UPDATE_GOLDENS=1,
 * writes the goldens that are missing or differ.
 */
export function toMatchGolden(
  this: unknown,
  received: unknown,
  name: Path,
  { render, ...given }: GoldenOptions = {},
): { pass: boolean; message(): string } {
  const state = (this ?? {}) as MatcherState;
  const options = check.readOptions(COMPARISON, given, "toMatchGolden()");
  const path = checkPath(name, "the golden");
  const folder = state.testPath ? dirname(state.testPath) : ".";
  const golden = runtime.resolve(typeof path === "string" ? resolve(folder, path) : path);
  if (!/\.png$/i.test(golden)) check.refuse(name, "the golden", "a name that ends in .png");
  const actual = new Message().addAll(readImage(pictureOf(received, render)));
  const updating = isUpdating(state) && !state.isNot;

  let result: Reply | undefined;
  try {
    if (existsSync(golden) || state.isNot) result = compare(actual, golden, options);
  } catch (error) {
    if (!(updating && error instanceof SkrenderError)) throw error; // an update mends a broken one
  }
  const alike = Boolean(result?.number("alike"));
  if (state.isNot) return { pass: alike, message: () => `the picture matches ${golden}` };

  const actualPath = `${golden.slice(0, -4)}.actual.png`;
  const differencePath = `${golden.slice(0, -4)}.diff.png`;
  for (const stale of [actualPath, differencePath]) rmSync(stale, { force: true });
  if (!alike) write(updating ? golden : actualPath, compare(actual).output);
  if (alike || updating) return { pass: true, message: () => "" };

  if (result) write(differencePath, result.output);
  const problem = result
    ? `The picture does not match ${golden}: ${describe(result)}.\nDifferences: ${differencePath}`
    : `There is no golden ${golden}.`;
  const advice = `This picture: ${actualPath}\nIf it is right, run the tests with -u.`;
  return { pass: false, message: () => `${problem}\n${advice}` };
}
