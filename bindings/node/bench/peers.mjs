// Times the package beside resvg-js, sharp and resvg's WebAssembly build, in one warm process:
// from an SVG file's bytes to a PNG that is 1024 pixels wide, with the same fonts.
//
// Copy it into a folder where skrender, sharp, @resvg/resvg-js and @resvg/resvg-wasm are installed.
//
//   node peers.mjs SVG_FOLDER FONT_FOLDER [--cpu]
//
// With --cpu it counts processor time, with skrender on one thread, which suits a busy machine.
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { gunzipSync } from "node:zlib";
import * as resvg from "@resvg/resvg-js";
import * as resvgWasm from "@resvg/resvg-wasm";
import * as native from "skrender";
import * as wasm from "skrender/wasm";

const WIDTH = 1024;
const RUNS = 2; // the fastest counts, and slow files get fewer
const ENOUGH_MS = 200;
const FAMILY = "DejaVu Sans";
const COUNTS_CPU = process.argv.includes("--cpu");

function now() {
  const { user, system } = process.cpuUsage();
  return COUNTS_CPU ? (user + system) / 1000 : performance.now();
}

const [svgFolder, fontFolder] = process.argv.slice(2, 4).map((path) => resolve(path));
const fontFiles = readdirSync(fontFolder).map((name) => join(fontFolder, name));
const fontBuffers = fontFiles.map((path) => readFileSync(path));

// sharp finds its fonts through fontconfig, which reads this when it is loaded.
const scratch = mkdtempSync(join(tmpdir(), "skrender-"));
process.on("exit", () => rmSync(scratch, { recursive: true }));
process.env.FONTCONFIG_FILE = join(scratch, "fonts.conf");
const config = `<fontconfig><dir>${fontFolder}</dir><cachedir>${scratch}</cachedir></fontconfig>`;
writeFileSync(process.env.FONTCONFIG_FILE, config);
const { default: sharp } = await import("sharp");
sharp.cache(false);
const require = createRequire(import.meta.url);
await resvgWasm.initWasm(readFileSync(require.resolve("@resvg/resvg-wasm/index_bg.wasm")));

const ours = { width: WIDTH, systemFonts: false, fontFamily: FAMILY, onWarning() {} };
if (COUNTS_CPU) ours.threads = 1;

// resvg reads its fonts anew for each picture, so it gets them only where there is text.
function drawWithResvg({ Resvg }, svg, fonts) {
  const families = { defaultFontFamily: FAMILY, serifFamily: FAMILY, sansSerifFamily: FAMILY };
  const font = { loadSystemFonts: false, ...families, ...(svg.includes("<text") && fonts) };
  const parsed = new Resvg(svg, { fitTo: { mode: "width", value: WIDTH }, font });
  const image = parsed.render();
  const png = image.asPng();
  for (const object of [image, parsed]) object.free?.();
  return png;
}

const renderers = {
  native: (svg) => native.render(svg, { ...ours, fonts: fontFiles }),
  "resvg-js": (svg) => drawWithResvg(resvg, svg, { fontFiles }),
  sharp: (svg) => sharp(svg, { unlimited: true }).resize(WIDTH).png().toBuffer(),
  wasm: (svg) => wasm.render(svg, { ...ours, fonts: fontBuffers }),
  "resvg-wasm": (svg) => drawWithResvg(resvgWasm, svg, { fontBuffers }),
};

/** NaN if the renderer refuses the file. */
async function time(draw, svg) {
  let fastest = Infinity;
  for (let run = 0, spent = 0; run < RUNS && spent < ENOUGH_MS; run++) {
    const start = now();
    try {
      await draw(svg);
    } catch {
      return NaN;
    }
    const took = now() - start;
    fastest = Math.min(fastest, took);
    spent += took;
  }
  return fastest;
}

const files = {};
for (const name of readdirSync(svgFolder).filter((each) => /\.svgz?$/.test(each))) {
  const bytes = readFileSync(join(svgFolder, name));
  const svg = name.endsWith("z") ? gunzipSync(bytes) : bytes;
  files[name] = {};
  for (const [who, draw] of Object.entries(renderers)) files[name][who] = await time(draw, svg);
  console.log(name, ...Object.entries(files[name]).map(([who, ms]) => `${who}=${ms.toFixed(1)}`));
}

for (const [own, peer] of [
  ["native", "resvg-js"],
  ["native", "sharp"],
  ["wasm", "resvg-wasm"],
]) {
  const ratios = Object.values(files)
    .map((times) => times[peer] / times[own])
    .filter(Number.isFinite);
  const median = ratios.sort((a, b) => a - b)[ratios.length >> 1];
  console.log(
    `${own}: ${median.toFixed(1)} times as fast as ${peer}, the median of ${ratios.length} files`,
  );
}
