#!/usr/bin/env node
// `npx skrender`: runs the command that the package has for this machine.
import { spawn } from "node:child_process";
import { constants } from "node:os";
import { join } from "node:path";
import { NATIVE_FOLDER } from "./native.js";

const command = spawn(join(NATIVE_FOLDER, "skrender"), process.argv.slice(2), { stdio: "inherit" });

// The command removes its unfinished files when it gets one of these.
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
  process.on(signal, () => command.kill(signal));
}

command.on("error", (error) => {
  const machine = `${process.platform}-${process.arch}`;
  console.error(`skrender: this package has no command that runs on ${machine}: ${error.message}`);
  process.exit(1);
});

command.on("exit", (status, signal) => {
  process.exitCode = signal ? 128 + constants.signals[signal] : (status ?? 1);
});
