// Compares the folders old and new of PAIRS with another tool, and prints the names that differ.
//
//   node peer.js NPM_FOLDER odiff|pixelmatch PAIRS OPTIONS_AS_JSON
//
// odiff runs as one server for each core, which always writes a picture of a difference. pixelmatch
// runs as one thread for each core, and writes none.
"use strict";

const { readdirSync, readFileSync } = require("node:fs");
const { createRequire } = require("node:module");
const { availableParallelism } = require("node:os");
const { pathToFileURL } = require("node:url");
const { Worker, isMainThread, parentPort, workerData } = require("node:worker_threads");

const [npm, tool, pairs, optionsText] = isMainThread ? process.argv.slice(2) : workerData.args;
const options = JSON.parse(optionsText);
const requirePeer = createRequire(`${npm}/`);
const pathsOf = (name) => [`${pairs}/old/${name}`, `${pairs}/new/${name}`];

async function runOdiff(names, core) {
  const server = new (requirePeer("odiff-bin").ODiffServer)();
  const different = [];
  for (const name of names) {
    const result = await server.compare(...pathsOf(name), `${pairs}/odiff-${core}.png`, options);
    if (!result.match) different.push(name);
  }
  server.stop();
  return different;
}

async function runPixelmatch(names) {
  const { default: pixelmatch } = await import(pathToFileURL(requirePeer.resolve("pixelmatch")));
  const { PNG } = requirePeer("pngjs");
  return names.filter((name) => {
    const [a, b] = pathsOf(name).map((path) => PNG.sync.read(readFileSync(path)));
    return pixelmatch(a.data, b.data, null, a.width, a.height, options) > 0;
  });
}

function runInThread(names) {
  const worker = new Worker(__filename, { workerData: { args: process.argv.slice(2), names } });
  return new Promise((resolve, reject) => worker.on("message", resolve).on("error", reject));
}

async function main() {
  const names = readdirSync(`${pairs}/new`);
  const cores = availableParallelism();
  const shares = Array.from({ length: cores }, (_, core) => names.filter((_, at) => at % cores === core));
  const found = await Promise.all(shares.map(tool === "odiff" ? runOdiff : runInThread));
  console.log(JSON.stringify(found.flat()));
}

if (isMainThread) main();
else runPixelmatch(workerData.names).then((different) => parentPort.postMessage(different));
