// The addon's threads. The slow document would take minutes, so these tests pass only if it is
// drawn beside the event loop and can be stopped.
import assert from "node:assert/strict";
import { once } from "node:events";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { Worker } from "node:worker_threads";
import { Document, render, renderSync } from "skrender";
import { HALVES, HERE, runScript, SLOW, SLOW_OPTIONS, svg, TEXT } from "./support.mjs";

test("many pictures at once each get their own", async () => {
  const widths = Array.from({ length: 60 }, (_, index) => 20 + index);
  const pictures = await Promise.all(widths.map((width) => render(TEXT, { width })));
  assert.deepEqual(
    pictures,
    widths.map((width) => renderSync(TEXT, { width })),
  );
});

test("a signal stops running and waiting pictures, and nothing else waits for them", async () => {
  const controller = new AbortController();
  const { maxWork, width } = SLOW_OPTIONS;
  const { signal } = controller;
  const document = new Document(SLOW, { maxWork });
  const slow = [1, 2, 3].flatMap(() => [
    document.render({ width, signal }),
    render(SLOW, { width, maxWork, signal }),
  ]);
  const later = render(HALVES, { maxWork });
  await setTimeout(20);
  const wanted = renderSync(HALVES, { maxWork });
  assert.equal(document.querySelector("rect").setAttribute("x", 1).getAttribute("x"), "1");
  slow.push(document.render({ width, trim: true, signal }));
  controller.abort("enough");
  const reasons = (await Promise.allSettled(slow)).map(({ reason }) => reason);
  assert.deepEqual(reasons, Array(7).fill("enough"));
  assert.deepEqual(await later, wanted);
  assert.equal(document.width, 40);
});

function startWorker(body, workerData) {
  const script = `
    const { parentPort, workerData } = require("node:worker_threads");
    const skrender = require("node:module").createRequire(${JSON.stringify(HERE)})("skrender");
    ${body}`;
  return new Worker(script, { eval: true, workerData, resourceLimits: { stackSizeMb: 1 } });
}

test("workers draw, even deep documents on a small stack", async () => {
  const deep = svg(`${"<svg>".repeat(1000)}<text y="15">deep</text>${"</svg>".repeat(1000)}`);
  const body = "parentPort.postMessage(skrender.renderSync(workerData))";
  const replies = await Promise.all([1, 2, 3].map(() => once(startWorker(body, deep), "message")));
  for (const [png] of replies) assert.deepEqual(Buffer.from(png), renderSync(deep));
});

test("a worker can be terminated while it draws", async () => {
  const body = `
    globalThis.kept = new skrender.Document(workerData[0]);
    for (let i = 0; i < 6; i++) skrender.render(...workerData);
    setTimeout(() => parentPort.postMessage("drawing"), 20);`;
  const worker = startWorker(body, [SLOW, SLOW_OPTIONS]);
  await once(worker, "message");
  assert.equal(await worker.terminate(), 1);
});

test("a process waits for its pictures, and may exit in the middle of one", () => {
  const start = 'import { render } from "skrender";';
  assert.equal(runScript(`${start} render('${HALVES}').then(() => console.log("done"))`), "done");
  const leaving = `${start}
    render('${SLOW}', { width: 2000, maxWork: Infinity });
    setTimeout(() => { console.log("left"); process.exit(); }, 20);`;
  assert.equal(runScript(leaving), "left");
});

test("documents that are dropped are freed, as are sessions that no setup needs", () => {
  const script = `
    import { readdirSync } from "node:fs";
    import { setTimeout } from "node:timers/promises";
    import { Document } from "skrender";
    const threads = () => readdirSync("/proc/self/task").length;
    const before = threads();
    (() => {
      for (let i = 0; i < 50; i++) new Document('${HALVES}', { threads: 1, maxElements: 10 + i });
    })();
    for (let tries = 0; tries < 500 && threads() > before + 8; tries++) {
      gc();
      await setTimeout(10);
    }
    console.log(threads() - before);`;
  assert.equal(runScript(script, ["--expose-gc"]), "8");
});
