import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { toMatchGolden } from "skrender/testing";
import { HALVES, HERE, newFolder } from "./support.mjs";

const RUNNERS = {
  vitest: ["run", "--globals", "--no-cache", "--dir", "matchers"],
  jest: ["--no-cache", "--runInBand", "--transform={}", "--testRegex=golden.spec.cjs"],
};

for (const [runner, flags] of Object.entries(RUNNERS)) {
  test(`${runner} writes goldens with -u, and fails on a difference`, () => {
    const folder = newFolder();
    const run = (COLOR, ...more) => {
      const env = { ...process.env, COLOR, GOLDEN: join(folder, "new/square.png") };
      const command = join(HERE, "node_modules/.bin", runner);
      const { status, stdout, stderr } = spawnSync(command, [...flags, ...more], {
        cwd: HERE,
        env,
      });
      return { status, log: `${stdout}${stderr}`, files: readdirSync(join(folder, "new")) };
    };
    const written = run("red", "-u");
    assert.deepEqual([written.status, written.files], [0, ["square.png"]], written.log);
    const failed = run("blue");
    assert.equal(failed.status, 1);
    assert.match(failed.log, /16 pixels differ, by up to 255/);
    assert.deepEqual(failed.files, ["square.actual.png", "square.diff.png", "square.png"]);
  });
}

test("the matcher's options, and what it leaves behind", () => {
  const folder = newFolder();
  const golden = join(folder, "halves.png");
  const plain = { testPath: join(folder, "a.test.js") };
  const updating = { ...plain, snapshotState: { _updateSnapshot: "all" } };
  const match = (state, markup, options) =>
    toMatchGolden.call(state, markup, "halves.png", options);
  assert.match(match(plain, HALVES).message(), /no golden/);
  assert.deepEqual(readdirSync(folder), ["halves.actual.png"]);
  writeFileSync(golden, "broken");
  assert.throws(() => match(plain, HALVES), /halves\.png: /);
  assert.ok(match(updating, HALVES).pass);
  const bytes = readFileSync(golden);

  const darker = HALVES.replace("red", "#fa0000");
  assert.equal(match({ ...updating, isNot: true }, darker).pass, false);
  assert.equal(match(plain, darker, { allowedPixels: 399 }).pass, false);
  assert.match(match(plain, HALVES, { render: { zoom: 2 } }).message(), /80x40.*40x20/);
  const ignore = [{ x: 0, y: 0, width: 20, height: 20 }];
  for (const options of [{ tolerance: 5 }, { allowedShare: 0.5 }, { deltaE: 3 }, { ignore }]) {
    assert.ok(match(plain, darker, options).pass, JSON.stringify(options));
  }
  assert.deepEqual([readdirSync(folder), readFileSync(golden)], [["halves.png"], bytes]);
});
