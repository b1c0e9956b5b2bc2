// Serves browser.html to Chromium, which posts its results back.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { createRequire } from "node:module";
import { dirname, extname, join } from "node:path";
import { json } from "node:stream/consumers";
import { test } from "node:test";
import { renderSync } from "skrender/wasm";
import { FONT, HALVES, HERE, LIME, newFolder, TEXT } from "./support.mjs";

const PACKAGE = dirname(createRequire(import.meta.url).resolve("skrender/skrender.wasm"));
const TYPES = { ".js": "text/javascript", ".wasm": "application/wasm" };

function serve(onResults) {
  return createServer((request, response) => {
    const { url } = request;
    if (url === "/results") json(request).then(onResults);
    else if (url === "/") response.end(readFileSync(join(HERE, "browser.html")));
    else if (url === "/font") response.end(readFileSync(FONT));
    else if (url === "/cases") response.end(JSON.stringify({ halves: HALVES, text: TEXT }));
    else if (/^\/package\/(esm\/)?[\w-]+\.(js|wasm)$/.test(url)) {
      response.setHeader("Content-Type", TYPES[extname(url)]);
      response.end(readFileSync(join(PACKAGE, url.replace("/package", ""))));
    } else response.writeHead(404).end();
  }).listen(0, "127.0.0.1");
}

async function resultsOfBrowser() {
  let server;
  const results = new Promise((resolve) => (server = serve(resolve)));
  await once(server, "listening");
  const flags = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    `--user-data-dir=${newFolder()}`,
    ...(process.getuid() === 0 ? ["--no-sandbox"] : []),
  ];
  const page = `http://127.0.0.1:${server.address().port}/`;
  const browser = spawn("chromium", [...flags, page], { stdio: ["ignore", "pipe", "ignore"] });
  const closed = once(browser.stdout.resume(), "close"); // when its last process has gone
  const failed = once(browser, "exit").then(([status]) => ({
    error: `Chromium left with ${status}`,
  }));
  try {
    return await Promise.race([results, failed]);
  } finally {
    browser.kill();
    await closed;
    server.close();
  }
}

test("WebAssembly in Chromium", { timeout: 300_000 }, async () => {
  const results = await resultsOfBrowser();
  assert.equal(results.error, undefined);
  const wanted = renderSync(TEXT, { width: 200, fonts: [FONT], systemFonts: false, strict: true });
  assert.deepEqual(Buffer.from(results.png), wanted);
  assert.deepEqual([results.decodedWidth, results.shown, results.hit], [200, LIME, "right"]);
  assert.match(results.early, /await init\(\)/);
  assert.match(results.noFont, /font/);
  assert.match(results.noFile, /no files here/);
  assert.equal(results.deep, "nothing");
  assert.equal(results.isolated, false);
});
