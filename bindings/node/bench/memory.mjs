// Prints the process's memory over 100,000 calls of all kinds, failing ones too.
//
//   node memory.mjs [skrender/wasm]
const { Canvas, Document, render, renderSync } = await import(process.argv[2] ?? "skrender");

const card = (text) =>
  `<svg xmlns="http://www.w3.org/2000/svg" width="32" height="16"><text id="t" y="12">${text}</text></svg>`;
const kept = new Document(card(""));

const calls = [
  (n) => render(card(n)),
  (n) => renderSync(card(n)),
  (n) => kept.setText("t", n).pixels(),
  (n) => new Document(card(n)).render(), // left to the garbage collector
  (n) => new Canvas(32, 16).fillText(String(n), 0, 12, "teal").render(),
  () => render("<svg").catch(() => {}),
];

for (let n = 1; n <= 100_000; n++) {
  await calls[n % calls.length](n);
  if (n % 100 === 0) await new Promise(setImmediate); // finalizers need the event loop to turn
  if (n % 10_000 === 0) console.log(n, `${Math.round(process.memoryUsage.rss() / 1e6)} MB`);
}
