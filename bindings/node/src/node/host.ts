// Node as a host: Buffers, process warnings and files.
import { randomUUID } from "node:crypto";
import * as fs from "node:fs";
import { writeFile } from "node:fs/promises";
import * as paths from "node:path";
import { fileURLToPath } from "node:url";
import type { Files, Host } from "../backend.js";
import { printable, SkrenderError } from "../errors.js";

/** Node's message, such as "ENOENT: no such file or directory, open 'x'", may name another file. */
function ioError(action: string, path: string, cause: unknown): unknown {
  if (cause instanceof SkrenderError) return cause;
  const reason = String((cause as Error).message).replace(/^E[A-Z]+: ([^,]*),.*/s, "$1");
  const message = printable(`cannot ${action} ${path}: ${reason}`);
  return Object.assign(new SkrenderError("ERR_SKRENDER_IO", message), { cause });
}

const statOf = (path: string) => fs.statSync(path, { bigint: true, throwIfNoEntry: false });

/**
 * Writing a file goes through a temporary one beside it, which is renamed over it when it is whole.
 * A link is followed, an old file's permissions stay, and a device or a pipe is written directly.
 */
class Replacement {
  /** Where the bytes go. */
  readonly path: string;
  readonly options: { flag: string; mode?: number } = { flag: "wx" };
  readonly #target: string | undefined;

  constructor(path: string, inputs: string[]) {
    const old = statOf(path);
    if (
      old &&
      inputs.map(statOf).some((input) => input?.ino === old.ino && input.dev === old.dev)
    ) {
      const message = printable(`${path} is not written, because the picture is made from it`);
      throw new SkrenderError("ERR_SKRENDER_ARGUMENT", message);
    }
    if (old && !old.isFile()) {
      this.path = path;
      this.options.flag = "w";
      return;
    }
    if (old) {
      fs.accessSync(path, fs.constants.W_OK);
      this.options.mode = Number(old.mode) & 0o777;
    }
    this.#target = Replacement.#follow(path);
    this.path = paths.join(paths.dirname(this.#target), `.skrender-${randomUUID()}.tmp`);
  }

  /** The link may lead to a file that does not exist yet. statOf() has refused a loop. */
  static #follow(path: string): string {
    if (!fs.lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()) return path;
    const folder = fs.realpathSync(paths.dirname(path));
    return Replacement.#follow(paths.resolve(folder, fs.readlinkSync(path)));
  }

  commit(): void {
    if (!this.#target) return;
    if (this.options.mode) fs.chmodSync(this.path, this.options.mode); // the umask has no say
    fs.renameSync(this.path, this.#target);
  }

  abandon(): void {
    if (this.#target && fs.existsSync(this.path)) fs.rmSync(this.path);
  }
}

const files: Files = {
  resolve(path) {
    if (typeof path !== "string" && path.protocol !== "file:") {
      throw new TypeError(`nothing is fetched, so a URL must be file: and not ${path.protocol}`);
    }
    const absolute = paths.resolve(typeof path === "string" ? path : fileURLToPath(path.href));
    if (absolute.includes("\0")) throw new TypeError("a path must have no NUL character");
    return absolute.replaceAll(paths.sep, "/");
  },

  describe(path) {
    try {
      const info = fs.statSync(path);
      const version = `:${info.ino}:${info.size}:${info.ctimeMs}`;
      return { isFolder: info.isDirectory(), size: info.size, version };
    } catch (error) {
      throw ioError("read", path, error);
    }
  },

  async write(path, bytes, inputs) {
    let replacement: Replacement | undefined;
    try {
      replacement = new Replacement(path, inputs);
      await writeFile(replacement.path, bytes, replacement.options);
      replacement.commit();
    } catch (error) {
      replacement?.abandon();
      throw ioError("write", path, error);
    }
  },

  writeSync(path, bytes, inputs) {
    let replacement: Replacement | undefined;
    try {
      replacement = new Replacement(path, inputs);
      fs.writeFileSync(replacement.path, bytes, replacement.options);
      replacement.commit();
    } catch (error) {
      replacement?.abandon();
      throw ioError("write", path, error);
    }
  },
};

export const nodeHost: Host<Buffer> = {
  files,
  warn: (text) => process.emitWarning(text, "SkrenderWarning"),
  wrap: (bytes) => Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length),
};
