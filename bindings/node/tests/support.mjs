// What the tests share. They run on an installed copy of the package.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, describe } from "node:test";
import { fileURLToPath } from "node:url";
import * as native from "skrender";
import * as wasm from "skrender/wasm";

export const HERE = fileURLToPath(new URL(".", import.meta.url));
export const COMMAND = join(HERE, "node_modules/.bin/skrender");
export const FONT = "/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf";

export const svg = (body, size = 'width="40" height="20"') =>
  `<svg xmlns="http://www.w3.org/2000/svg" ${size}>${body}</svg>`;

export const HALVES = svg(
  '<rect id="left" width="20" height="20" fill="red"/>' +
    '<rect id="right" x="20" width="20" height="20" fill="blue"/>',
);
export const TEXT = svg('<text id="label" y="15" font-family="DejaVu Sans">Hé!</text>');
export const MOVING = svg(
  '<rect width="10" height="20" fill="red">' +
    '<animate attributeName="x" from="0" to="40" dur="1s" repeatCount="indefinite"/></rect>',
);

/** With SLOW_OPTIONS it takes minutes, so only a cancellation ends it within a test. */
export const SLOW = svg(
  '<filter id="f"><feTurbulence baseFrequency=".1" numOctaves="8"/></filter>' +
    '<rect width="40" height="20" filter="url(#f)" opacity=".5"/>'.repeat(2000),
);
export const SLOW_OPTIONS = { width: 2000, maxWork: Infinity };

export const RED = [255, 0, 0, 255];
export const BLUE = [0, 0, 255, 255];
export const LIME = [0, 255, 0, 255];
export const CLEAR = [0, 0, 0, 0];

export const pixel = ({ data, width }, x, y) =>
  Array.from(data.subarray((y * width + x) * 4, (y * width + x + 1) * 4));
export const ink = ({ data }) => data.filter((value, at) => at % 4 === 3 && value).length;
export const pngSize = (png) => [png.readUInt32BE(16), png.readUInt32BE(20)];

export function onBothBackends(tests) {
  describe("native", () => tests(native));
  describe("wasm", () => tests(wasm));
}

const scratch = mkdtempSync(join(tmpdir(), "skrender-"));
after(() => rmSync(scratch, { recursive: true }));
export const newFolder = () => mkdtempSync(join(scratch, "test-"));

/** Runs a module in a process of its own, which must end by itself, and gives what it prints. */
export function runScript(script, flags = []) {
  const args = [...flags, "--input-type=module", "--eval", script];
  return execFileSync(process.execPath, args, {
    cwd: HERE,
    encoding: "utf8",
    stdio: "pipe",
  }).trim();
}
