import assert from "node:assert/strict";
import { test } from "node:test";
import {
  BLUE,
  CLEAR,
  HALVES,
  ink,
  LIME,
  onBothBackends,
  pixel,
  pngSize,
  RED,
  svg,
} from "./support.mjs";

onBothBackends(({ Canvas, renderPixelsSync, renderSync }) => {
  test("shapes and gradients draw as in SVG", async () => {
    const stops = [
      [0, "red"],
      [1, "blue"],
    ];
    const canvas = new Canvas(40, 20)
      .fillRect(0, 0, 20, 20, { from: [0, 0], to: [20, 0], stops })
      .save()
      .translate(30, 10)
      .fillCircle(0, 0, 8, { center: [0, 0], radius: 8, stops })
      .restore()
      .group({ opacity: 0.5, blend: "screen" }, (inner) =>
        inner.stroke("M0 4h40", "lime", { width: 4, dashes: [5, 3] }),
      );
    const colors = '<stop stop-color="red"/><stop offset="1" stop-color="blue"/>';
    const markup = svg(`
      <linearGradient id="l">${colors}</linearGradient><radialGradient id="r">${colors}</radialGradient>
      <rect width="20" height="20" fill="url(#l)"/><circle cx="30" cy="10" r="8" fill="url(#r)"/>
      <path d="M0 4h40" stroke="lime" stroke-width="4" stroke-dasharray="5 3"
        style="opacity: .5; mix-blend-mode: screen"/>`);
    const [{ data }, wanted] = [await canvas.pixels(), renderPixelsSync(markup).data];
    assert.equal(data.length, wanted.length);
    assert.equal(data.filter((value, at) => Math.abs(value - wanted[at]) > 2).length, 0);
    assert.deepEqual(pngSize(await canvas.render({ zoom: 3 })), [120, 60]);
  });

  test("documents, files and pixels are placed, clipped and turned", () => {
    const row = (y) => ({ x: 0, y, width: 40, height: 10 });
    const picture = new Canvas(40, 40)
      .drawSvg(HALVES, row(0))
      .drawImage(renderSync(HALVES), row(10))
      .drawImage(renderPixelsSync(HALVES), row(20))
      .clip("M0 30h10v10H0z")
      .rotate(90)
      .fillRect(0, -40, 40, 40, "lime")
      .pixelsSync();
    for (const y of [5, 15, 25])
      assert.deepEqual([pixel(picture, 5, y), pixel(picture, 35, y)], [RED, BLUE]);
    assert.deepEqual([pixel(picture, 5, 35), pixel(picture, 15, 35)], [LIME, CLEAR]);
  });

  test("text is measured, and wraps", () => {
    const style = { family: "DejaVu Sans Mono", size: 20 };
    const line = new Canvas(200, 60).fillText("one two", 0, 20, "black", style);
    assert.equal(Math.round(line.measureText("one two", style).width), 84);
    const box = { x: 0, y: 0, width: 60, height: 60 };
    const wrapped = new Canvas(200, 60).fillParagraph("one two", box, "black", style);
    const lowerInk = (canvas) => ink({ data: canvas.pixelsSync().data.subarray(200 * 4 * 30) });
    assert.equal(lowerInk(line), 0);
    assert.ok(lowerInk(wrapped) > 50);
  });

  test("mistakes name their step", () => {
    const draw = (step) => () => step(new Canvas(9, 9)).renderSync();
    const box = { x: 0, y: 0, width: 9, height: 9 };
    assert.throws(
      draw((canvas) => canvas.fill("M0 0 Q", "red")),
      /: fill\(\): .*path/,
    );
    assert.throws(
      draw((canvas) => canvas.stroke("M0 0h9", "rde")),
      /stroke\(\): "rde"/,
    );
    assert.throws(
      draw((canvas) => canvas.restore()),
      /restore\(\): /,
    );
    assert.throws(
      draw((canvas) => canvas.fill("", { stops: [] })),
      /gradient needs/,
    );
    const short = { data: new Uint8Array(4), width: 9, height: 9 };
    assert.throws(
      draw((canvas) => canvas.drawImage(short, box)),
      /width \* height/,
    );
    assert.throws(() => new Canvas(1e9, 1e9).pixelsSync(), { code: "ERR_SKRENDER_LIMIT" });
  });
});
