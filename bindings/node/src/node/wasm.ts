// WebAssembly in Node, which lends it files and the system's fonts.
import * as fs from "node:fs";
import { homedir } from "node:os";
import { isAbsolute, join, sep } from "node:path";
import { SkrenderError } from "../errors.js";
import { Runtime } from "../runtime.js";
import { WasmBackend } from "../wasm-backend.js";
import type { FileImports } from "../wasm-imports.js";
import { nodeHost } from "./host.js";

const MODULE = join(__dirname, "..", "..", "skrender.wasm");

// skr_open_flags
const NO_WAIT = 1;
const NO_LINK = 2;

const withSlashes = (path: string) => path.replaceAll(sep, "/");

/** An skr_file_kind. */
function kindOf(entry: fs.BigIntStats | fs.Dirent): number {
  if (entry.isFile()) return 1;
  if (entry.isDirectory()) return 2;
  return entry.isSymbolicLink() ? 3 : 4;
}

function membersOf(info: fs.BigIntStats): bigint[] {
  return [BigInt(kindOf(info)), info.dev, info.ino, info.size, info.ctimeNs];
}

/** The same folders as pipeline/os has for each system. */
function fontFolders(): string[] {
  const { env, platform } = process;
  if (platform === "win32") {
    return [`${env.LOCALAPPDATA}/Microsoft/Windows/Fonts`, `${env.SystemRoot}/Fonts`];
  }
  if (platform === "darwin") {
    return [homedir(), "", "/System"].map((root) => `${root}/Library/Fonts`);
  }
  const own = env.XDG_DATA_HOME || `${env.HOME}/.local/share`;
  const shared = (env.XDG_DATA_DIRS || "/usr/local/share:/usr/share").split(":");
  return [`${own}/fonts`, `${env.HOME}/.fonts`, ...shared.map((folder) => `${folder}/fonts`)];
}

const files: FileImports = {
  stat: (path) => membersOf(fs.statSync(path, { bigint: true })),
  fstat: (file) => membersOf(fs.fstatSync(file, { bigint: true })),
  open(path, flags) {
    const { O_RDONLY, O_NOCTTY, O_NONBLOCK, O_NOFOLLOW } = fs.constants;
    const asked = (flags & NO_WAIT ? O_NONBLOCK : 0) | (flags & NO_LINK ? O_NOFOLLOW : 0);
    return fs.openSync(path, O_RDONLY | O_NOCTTY | asked);
  },
  close: fs.closeSync,
  read: (file, into, offset) => fs.readSync(file, into, 0, into.length, offset),
  realPath: (path) => withSlashes(fs.realpathSync.native(path)),
  listFolder: (path) =>
    fs
      .readdirSync(path, { withFileTypes: true })
      .sort((a, b) => Buffer.compare(Buffer.from(a.name), Buffer.from(b.name)))
      .map((entry) => kindOf(entry) + entry.name),
  fontFolders: () => fontFolders().filter(isAbsolute).map(withSlashes),
};

export const hasWasm = (): boolean => fs.existsSync(MODULE);

function read(): BufferSource {
  if (hasWasm()) return fs.readFileSync(MODULE);
  const message = "this package was built without WebAssembly, which needs zig";
  throw new SkrenderError("ERR_SKRENDER_MISSING", message);
}

export const wasmBackend = new WasmBackend({ read, files });
export const wasmRuntime = new Runtime(wasmBackend, nodeHost);
