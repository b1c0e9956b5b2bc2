import assert from "node:assert/strict";
import * as fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import {
  BLUE,
  CLEAR,
  FONT,
  HALVES,
  ink,
  MOVING,
  newFolder,
  onBothBackends,
  pixel,
  pngSize,
  RED,
  runScript,
  SLOW,
  SLOW_OPTIONS,
  svg,
  TEXT,
} from "./support.mjs";

const linking = (url) => svg(`<image href="${url}" width="40" height="20"/>`);
const quiet = { onWarning() {} };

onBothBackends((skrender) => {
  const { render, renderSync, renderFile, renderFileSync, renderPixels, renderPixelsSync } =
    skrender;

  test("every kind of input gives the same PNG", async () => {
    const png = await render(HALVES, { width: 512 });
    assert.deepEqual(pngSize(png), [512, 256]);
    const bytes = new TextEncoder().encode(HALVES);
    const path = join(newFolder(), "ünï code.svg");
    fs.writeFileSync(path, HALVES);
    const inputs = [
      bytes.buffer,
      Buffer.from(`junk${HALVES}`).subarray(4),
      gzipSync(bytes),
      `\ufeff${HALVES}\r\n`,
      Buffer.from(`\ufeff${HALVES}`, "utf16le"),
      pathToFileURL(path),
    ];
    for (const input of inputs) assert.deepEqual(renderSync(input, { width: 512 }), png);
    assert.deepEqual(await renderFile(path, { width: 512 }), png);
    assert.deepEqual(renderFileSync(path, { width: 512 }), png);
  });

  test("a string is text, whatever encoding it declares", () => {
    const declared = (name) => `<?xml version="1.0" encoding="${name}"?>${TEXT}`;
    const wanted = renderSync(TEXT);
    assert.deepEqual(renderSync(declared("ISO-8859-1")), wanted);
    assert.deepEqual(renderSync(`\ufeff${declared("UTF-16")}`), wanted);
    assert.deepEqual(renderSync(Buffer.from(declared("windows-1252"), "latin1")), wanted);
  });

  test("bytes may change as soon as the call returns", async () => {
    const bytes = Buffer.from(HALVES);
    const pending = renderPixels(bytes);
    bytes.fill(0);
    assert.deepEqual(pixel(await pending, 5, 5), RED);
  });

  test("pixels have straight alpha, and follow the options", async () => {
    const faint = renderPixelsSync(svg('<rect width="9" height="9" fill="red" opacity=".2"/>'));
    assert.deepEqual(pixel(faint, 1, 1), [255, 0, 0, 51]);
    const turned = await renderPixels(HALVES, { rotate: -90, padding: 2, background: "blue" });
    assert.deepEqual([turned.width, turned.height], [24, 44]);
    assert.deepEqual([pixel(turned, 0, 43), pixel(turned, 12, 35)], [BLUE, RED]);
  });

  test("each picture format is written, and can be read again", () => {
    for (const format of ["png", "jpeg", "webp", "gif"]) {
      const resources = { "a picture": renderSync(HALVES, { format, zoom: 4 }) };
      const [red, , blue] = pixel(renderPixelsSync(linking("a picture"), { resources }), 5, 5);
      assert.ok(red > 245 && blue < 10, format);
    }
    assert.ok(renderSync(MOVING, { fps: 4 }).includes("acTL"));
    assert.ok(renderSync(MOVING, { fps: 4, format: "webp" }).includes("ANMF"));
  });

  test("a broken picture is left out with a warning", () => {
    for (const format of ["png", "jpeg"]) {
      const warnings = [];
      const resources = { broken: renderSync(HALVES, { format }).fill(255, 14) };
      const options = { resources, onWarning: (warning) => warnings.push(warning) };
      assert.equal(ink(renderPixelsSync(linking("broken"), options)), 0);
      assert.deepEqual(
        warnings.map(({ line }) => line),
        [1],
      );
    }
  });

  test("fonts come from the system, from paths and from bytes", () => {
    const wanted = renderPixelsSync(TEXT);
    assert.ok(ink(wanted) > 50);
    const folder = newFolder();
    fs.copyFileSync(FONT, join(folder, "font.ttf"));
    for (const font of [FONT, folder, fs.readFileSync(FONT)]) {
      assert.deepEqual(renderPixelsSync(TEXT, { fonts: [font], systemFonts: false }), wanted);
    }
    assert.throws(() => renderSync(TEXT, { systemFonts: false, strict: true }), /font/);
    assert.throws(() => renderSync(TEXT, { fonts: ["missing.ttf"] }), /missing\.ttf: no such file/);
  });

  test("a font that has changed is not taken for the old one", () => {
    const draw = (font) => renderSync(TEXT, { fonts: [font], systemFonts: false, ...quiet });
    const bytes = fs.readFileSync(FONT);
    const path = join(newFolder(), "font.ttf");
    fs.writeFileSync(path, bytes);
    const before = [draw(bytes), draw(path)];
    const bold = fs.readFileSync(FONT.replace("Sans", "Sans-Bold"));
    bold.copy(bytes);
    fs.writeFileSync(path, bold);
    assert.notDeepEqual(draw(bytes), before[0]);
    assert.notDeepEqual(draw(path), before[1]);
  });

  test("a document reads only the files that it is allowed", () => {
    const folder = newFolder();
    const picture = join(folder, "halves.png");
    renderSync(HALVES, { output: picture });
    const inner = join(folder, "inner");
    fs.mkdirSync(inner);
    const shown = (markup, options) => {
      fs.writeFileSync(join(inner, "in.svg"), markup);
      return ink(renderPixelsSync(pathToFileURL(join(inner, "in.svg")), { ...quiet, ...options }));
    };
    fs.symlinkSync(picture, join(inner, "link.png"));
    assert.equal(ink(renderPixelsSync(linking(picture), quiet)), 0);
    assert.equal(ink(renderPixelsSync(linking("halves.png"), { resourcesDir: folder })), 800);
    assert.equal(shown(linking("../halves.png")), 0);
    assert.equal(shown(linking("link.png")), 0);
    assert.equal(shown(linking("../halves.png"), { allowDirs: [folder] }), 800);
    assert.equal(shown(linking("../halves.png"), { allowDirs: [folder], noFiles: true }), 0);
  });

  test("an output follows its extension, and replaces a file only when it is whole", async () => {
    const folder = newFolder();
    const target = join(folder, "target.jpg");
    const link = join(folder, "link.jpg");
    fs.writeFileSync(target, "old", { mode: 0o600 });
    fs.symlinkSync("target.jpg", link);
    await assert.rejects(render("<svg", { output: link }), { code: "ERR_SKRENDER_INPUT" });
    assert.equal(fs.readFileSync(target, "utf8"), "old");
    await render(HALVES, { output: link });
    assert.deepEqual(fs.readFileSync(target), renderSync(HALVES, { format: "jpeg" }));
    assert.equal(fs.statSync(target).mode & 0o777, 0o600);
    assert.deepEqual(fs.readdirSync(folder), ["link.jpg", "target.jpg"]);
    await assert.rejects(render(HALVES, { output: join(folder, "a.pdf") }), /extension of output/);
    await assert.rejects(render(HALVES, { output: join(folder, "no/a.png") }), /a\.png: no such/);
  });

  test("an output never replaces what the picture is made from", async () => {
    const folder = newFolder();
    const [input, output] = [join(folder, "logo.svg"), join(folder, "logo.png")];
    const png = renderSync(HALVES, { output, zoom: 2 });
    fs.writeFileSync(input, linking("logo.png"));
    await assert.rejects(renderFile(input, { output }), /made from it/);
    assert.throws(() => renderFileSync(input, { output: input, format: "png" }), /made from it/);
    assert.throws(() => skrender.Document.openSync(input).renderSync({ output }), /made from it/);
    assert.deepEqual(fs.readFileSync(output), png);
  });

  test("errors say where and why", async () => {
    const error = await render(svg("\n<g>\n  </a>")).catch((caught) => caught);
    assert.ok(error instanceof skrender.SkrenderError);
    assert.deepEqual([error.code, error.line, error.column], ["ERR_SKRENDER_INPUT", 3, 5]);
    assert.match(error.message, /^line 3, column 5: /);
    await assert.rejects(render(""), { code: "ERR_SKRENDER_INPUT" });
    await assert.rejects(renderFile("missing.svg"), /missing\.svg: No such file/);
    await assert.rejects(render("logo.svg"), /renderFile\(\)/);
    await assert.rejects(render(new URL("https://example.invalid/a.svg")), /nothing is fetched/);
    await assert.rejects(render(HALVES, { widht: 5 }), /no option "widht"/);
    await assert.rejects(render(HALVES, { width: -1 }), RangeError);
    await assert.rejects(render(HALVES, { background: "re\x1bd" }), /"re\\u001bd" is not a CSS/);
    await assert.rejects(render(HALVES, { maxPixels: 799 }), {
      code: "ERR_SKRENDER_LIMIT",
      message: /799 pixels \(maxPixels raises it\)$/,
    });
    await assert.rejects(render(HALVES, { format: "jpeg", fps: 5 }), /cannot be animated/);
    await assert.rejects(render(HALVES, { signal: AbortSignal.abort() }), { name: "AbortError" });
  });

  test("a timeout ends the work, and does not reach the next call", async () => {
    await assert.rejects(render(SLOW, { ...SLOW_OPTIONS, timeout: 0.05 }), {
      code: "ERR_SKRENDER_TIMEOUT",
    });
    assert.deepEqual(pixel(await renderPixels(HALVES, { maxWork: Infinity }), 5, 5), RED);
  });

  test("nesting is drawn up to the limit, and refused past it", () => {
    const nested = (depth) =>
      svg(`${'<g opacity=".9999">'.repeat(depth)}<path d="M0 0h9v9z"/>${"</g>".repeat(depth)}`);
    assert.notDeepEqual(pixel(renderPixelsSync(nested(1000)), 7, 1), CLEAR);
    assert.throws(() => renderSync(nested(1100)), { code: "ERR_SKRENDER_LIMIT" });
    const deep = () => renderPixelsSync(nested(30_000), { maxDepth: 40_000 });
    if (skrender.backend === "native") assert.equal(deep().width, 40);
    else assert.throws(deep, /nested too deeply/);
    assert.deepEqual(pixel(renderPixelsSync(HALVES, { maxDepth: 40_000 }), 5, 5), RED);
  });

  test("any value of any option gives a picture or a plain error", () => {
    const known = (call) => {
      try {
        return call({ "?": 1 });
      } catch (error) {
        return error.message.split("It has: ")[1].split(", ");
      }
    };
    const names = known((options) => renderSync(HALVES, options));
    assert.ok(names.length > 50);
    const values = [
      null,
      -1,
      0,
      1e-300,
      1e300,
      NaN,
      Infinity,
      "",
      "\0",
      "1e9cm",
      [],
      [[]],
      {},
      true,
      1n,
      Symbol("s"),
    ];
    for (const name of names.filter((each) => each !== "output")) {
      for (const value of values) {
        try {
          assert.ok(renderSync(HALVES, { ...quiet, [name]: value }).length > 8);
        } catch (error) {
          assert.match(error.name, /^(Type|Range|Skrender)Error$/, `${name}: ${error}`);
          assert.doesNotMatch(error.message, /WebAssembly stopped|is not a function/, name);
        }
      }
    }
  });
});

test("warnings go to the process by default", () => {
  const script = `
    import { renderSync } from "skrender";
    process.on("warning", ({ name, message }) => console.log(name, message));
    renderSync('${linking("nowhere.png")}');`;
  assert.match(runScript(script), /^SkrenderWarning line 1: .*nowhere\.png/);
});
