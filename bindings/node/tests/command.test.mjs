// The package as a whole: its command, its entry points, and how its backends agree.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import * as native from "skrender";
import * as wasm from "skrender/wasm";
import { COMMAND, FONT, HALVES, MOVING, runScript, svg, TEXT } from "./support.mjs";

const require = createRequire(import.meta.url);
const SHOWCASE = join(process.env.SKR_SOURCE, "assets/showcase.svg");

const MIXED = svg(
  "<style>@media (prefers-color-scheme: dark) { circle { fill: gold } }</style>" +
    '<circle id="dot" cx="1cm" cy="20" r="9.3"/><text y="15">Hé</text>' +
    '<path d="M50 0l20 9v9z" fill="teal" systemLanguage="de"/>',
  'width="2cm" height="1cm"',
);

const CASES = [
  [MIXED, {}, ""],
  [MIXED, { width: 300, height: 100, fit: "cover" }, "-w 300 -h 100 --fit cover"],
  [MIXED, { width: "5cm", resolution: 150 }, "-w 5cm --resolution 150"],
  [MIXED, { dpi: 120, zoom: 2, resolution: 200 }, "--dpi 120 -z 2 --resolution 200"],
  [MIXED, { xZoom: 3, padding: "10%", rotate: 90 }, "-x 3 --padding 10% --rotate 90"],
  [
    MIXED,
    { pageWidth: 99, pageHeight: 80, left: "2mm" },
    "--page-width 99 --page-height 80 --left 2mm",
  ],
  [MIXED, { exportId: "dot", background: "tan" }, "-i dot -b tan"],
  [MIXED, { trim: true, colors: 4 }, "--trim --colors 4"],
  [MIXED, { area: "drawing", antialias: "none" }, "--area drawing --antialias none"],
  [MIXED, { region: { x: 5, y: 5, width: 40, height: 9 } }, "--region 5,5,40,9"],
  [MIXED, { colorScheme: "dark", languages: ["de"] }, "--color-scheme dark -l de"],
  [MIXED, { fontSize: 9, fontFamily: "monospace" }, "--font-size 9 --font-family monospace"],
  [MIXED, { shapeRendering: "crispEdges" }, "--shape-rendering crispEdges"],
  [MIXED, { format: "jpeg", quality: 50 }, "-f jpeg --quality 50"],
  [MIXED, { format: "webp", compression: "fast" }, "-f webp --compression fast"],
  [MIXED, { format: "ico", sizes: [16, 64] }, "-f ico --sizes 16,64"],
  [MOVING, { time: 0.25 }, "--time 0.25"],
  [MOVING, { format: "gif" }, "-f gif"],
  [MOVING, { format: "apng", time: 0.5 }, "-f apng --time 0.5"],
  [MOVING, { fps: 5, time: 0.1, duration: 2, loop: 3 }, "--fps 5 --time 0.1 --duration 2 --loop 3"],
];

test("the addon is in use", () => assert.equal(native.backend, "native"));

for (const [input, options, flags] of CASES) {
  test(`the command's bytes: ${flags}`, async () => {
    const wanted = execFileSync(COMMAND, flags.split(" ").filter(Boolean), { input });
    assert.deepEqual(await native.render(input, options), wanted);
    const { dpi, colorScheme, languages, fontSize, fontFamily, shapeRendering, ...rest } = options;
    const load = { dpi, colorScheme, languages, fontSize, fontFamily, shapeRendering };
    assert.deepEqual(await new native.Document(input, load).render(rest), wanted);
  });
}

test("the command's bytes for a large picture", async () => {
  const wanted = execFileSync(COMMAND, [SHOWCASE, "-w", "1500", "-c"], { maxBuffer: 1 << 26 });
  assert.ok(wanted.equals(await native.renderFile(SHOWCASE, { width: 1500 })));
});

test("the command has the package's version, and passes its status on", () => {
  const { version } = require("skrender/package.json");
  assert.equal(execFileSync(COMMAND, ["--version"], { encoding: "utf8" }).split(/\s/)[1], version);
  assert.equal(spawnSync(COMMAND, ["--no-such-option"]).status, 2);
});

test("WebAssembly draws what the addon draws, but for rounding", () => {
  const options = {
    width: 700,
    background: "white",
    fonts: [FONT],
    systemFonts: false,
    onWarning() {},
  };
  const [a, b] = [native, wasm].map((each) =>
    each.renderPixelsSync(pathToFileURL(SHOWCASE), options),
  );
  assert.equal(a.data.length, b.data.length);
  assert.ok(new Set(a.data).size > 200);
  assert.equal(a.data.filter((value, at) => Math.abs(value - b.data[at]) > 2).length, 0);
});

test("the module is at most 1.5 MB gzipped", () => {
  assert.ok(gzipSync(readFileSync(require.resolve("skrender/skrender.wasm"))).length <= 1_500_000);
});

test("require() gives the same exports as import", () => {
  assert.equal(require("skrender").render, native.render);
  assert.deepEqual(require("skrender/wasm").renderSync(HALVES), wasm.renderSync(HALVES));
});

test("where no addon can be loaded, WebAssembly takes over, with the system's fonts", () => {
  const script = `
    import { backend, render } from "skrender";
    console.log(backend, (await render('${TEXT}', { strict: true })).toString("hex"));`;
  assert.equal(runScript(script, ["--no-addons"]), `wasm ${wasm.renderSync(TEXT).toString("hex")}`);
});
