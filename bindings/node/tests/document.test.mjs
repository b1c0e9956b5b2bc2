import assert from "node:assert/strict";
import { test } from "node:test";
import { BLUE, CLEAR, HALVES, LIME, MOVING, onBothBackends, pixel, RED, TEXT } from "./support.mjs";

onBothBackends(({ Document, renderSync }) => {
  test("an edit draws as the edited markup does", async () => {
    const document = await Document.load(HALVES);
    assert.deepEqual([document.width, document.height, document.duration], [40, 20, 0]);
    document.setAttribute("left", "fill", "lime").setAttribute("right", "x", 30);
    const edited = HALVES.replace("red", "lime").replace('x="20"', 'x="30"');
    assert.deepEqual(await document.render({ width: 64 }), renderSync(edited, { width: 64 }));
    assert.deepEqual(renderSync(String(document)), renderSync(edited));
    document.root.setAttribute("width", 50);
    assert.equal(document.width, 50);
  });

  test("a picture shows the document as it was at the call", async () => {
    const document = new Document(HALVES);
    const pictures = [];
    for (const [fill, trim] of [
      ["red", false],
      ["lime", true],
      ["blue", false],
      ["none", false],
    ]) {
      pictures.push(document.setStyle("left", "fill", fill).pixels({ trim }));
    }
    document.close();
    const colors = (await Promise.all(pictures)).map((picture) => pixel(picture, 1, 1));
    assert.deepEqual(colors, [RED, LIME, BLUE, CLEAR]);
  });

  test("hit tests and selectors give the same objects", () => {
    const document = new Document(HALVES);
    const [left, right] = document.querySelectorAll("rect");
    assert.deepEqual([left.id, left.tagName, right.id], ["left", "rect", "right"]);
    assert.equal(document.elementAt(25, 5), right);
    assert.equal(document.elementAt(45, 5), null);
    const ids = (elements) => elements.map(({ id }) => id);
    const box = { x: 15, y: 5, width: 10, height: 1 };
    assert.deepEqual(ids(document.elementsIn(box)), ["right", "left"]);
    assert.deepEqual(ids(document.root.children), ["left", "right"]);
    assert.equal(left.parent, document.root);
    assert.deepEqual(right.paintedBox(), { x: 20, y: 0, width: 20, height: 20 });
  });

  test("elements are added, styled and removed", () => {
    const document = new Document(HALVES);
    const left = document.getElementById("left");
    document.root.insert("<style>.on { fill: lime }</style>", left);
    assert.ok(left.setClass("on").hasClass("on"));
    assert.deepEqual(pixel(document.pixelsSync(), 1, 1), LIME);
    assert.equal(left.setStyle("opacity", 0.5).getStyle("opacity"), "0.5");
    assert.equal(left.setAttribute("fill", null).getAttribute("fill"), null);
    left.remove();
    assert.deepEqual(pixel(document.pixelsSync(), 1, 1), CLEAR);
    assert.throws(() => left.id, { code: "ERR_SKRENDER_ARGUMENT" });
  });

  test("text stays text", () => {
    const document = new Document(TEXT).setText("label", "</text><b>&amp; 😀");
    assert.equal(
      new Document(String(document)).querySelector("text").textContent,
      "</text><b>&amp; 😀",
    );
    assert.throws(() => document.setText("label", "cut\0short"), /NUL/);
  });

  test("edit() keeps all of its changes, or none", () => {
    const document = new Document(HALVES);
    const failing = (mistake) => () =>
      document.edit(() => mistake(document.setAttribute("left", "fill", "lime")));
    assert.throws(
      failing(() => document.setText("nobody", "")),
      /no element has the id "nobody"/,
    );
    assert.throws(
      failing(() => document.renderSync()),
      /inside edit\(\)/,
    );
    assert.throws(
      failing(() => document.edit(() => {})),
      /inside edit\(\)/,
    );
    assert.throws(() => document.edit(async () => {}), /not async/);
    assert.deepEqual(document.renderSync(), renderSync(HALVES));
    failing(() => document.getElementById("right").remove())();
    const picture = document.pixelsSync();
    assert.deepEqual([pixel(picture, 1, 1), pixel(picture, 25, 1)], [LIME, CLEAR]);
  });

  test("moments and frames leave the document's own time alone", async () => {
    const document = new Document(MOVING);
    const edge = ({ data }) => data.indexOf(255) / 4;
    assert.deepEqual([document.duration, document.time], [1, null]);
    document.time = 0.25;
    assert.equal(document.elementAt(15, 5).tagName, "rect");
    assert.equal(edge(await document.pixels({ time: 0.5 })), 20);
    await document.render({ format: "gif", fps: 4 });
    assert.equal(edge(document.pixelsSync()), 10);
    document.time = null;
    const edges = [];
    for await (const frame of document.frames({ fps: 4 })) edges.push(edge(frame));
    assert.deepEqual(edges, [0, 10, 20, 30]);
    assert.deepEqual(Array.from(document.framesSync({ fps: 2, time: 0.25 }), edge), [10, 30]);
  });

  test("wrong uses are errors", async () => {
    const [document, other] = [new Document(HALVES), new Document(HALVES)];
    const left = document.getElementById("left");
    assert.throws(() => new Document("<svg"), { code: "ERR_SKRENDER_INPUT" });
    assert.throws(() => new Document(), TypeError);
    assert.throws(() => left.setAttribute("width", "wide"), /wide/);
    assert.throws(() => left.setAttribute("width"), TypeError);
    assert.throws(() => other.root.insert("<g/>", left), /same document/);
    assert.throws(() => document.elementAt(NaN, 0), RangeError);
    assert.throws(() => document.root.remove(), { code: "ERR_SKRENDER_ARGUMENT" });
    assert.throws(() => document.edit(() => document.close()), /closed/);
    document.close();
    const successor = new Document(MOVING); // it gets the closed one's slot
    assert.throws(() => left.remove(), /closed/);
    await assert.rejects(document.render(), /closed/);
    assert.equal(successor.duration, 1);
  });

  test("a document outlasts the pool that it came from", async () => {
    const document = new Document(TEXT, { maxElements: 50 });
    for (let limit = 100; limit < 120; limit++) renderSync(HALVES, { maxElements: limit });
    assert.deepEqual(await document.setText("label", "Hé!").render(), renderSync(TEXT));
  });
});
