// What the WebAssembly module imports: pipeline/os/wasm/host.h, and the few calls of WASI that its
// C library makes.

/** The calls of host.h on files, with JavaScript's types. They throw errors with a `code`. */
export interface FileImports {
  /** Each gives the members of host_file_info. */
  stat(path: string): bigint[];
  fstat(file: number): bigint[];
  open(path: string, flags: number): number;
  close(file: number): void;
  read(file: number, into: Uint8Array, offset: number): number;
  realPath(path: string): string;
  /** Each name comes after a digit, which is its skr_file_kind. */
  listFolder(path: string): string[];
  fontFolders(): string[];
}

// WASI's numbers for errors.
const ERRORS: Record<string, number> = {
  EACCES: 2,
  EAGAIN: 6,
  EBADF: 8,
  EINVAL: 28,
  EISDIR: 31,
  ELOOP: 32,
  EMFILE: 33,
  ENAMETOOLONG: 37,
  ENOENT: 44,
  ENOTDIR: 54,
  EPERM: 63,
};
const EIO = 29;
const EBADF = 8;
const ENOENT = 44;

// The bundled libraries can open files by name, which skrender never asks of them.
const WASI_FILE_CALLS = [
  "fd_close",
  "fd_fdstat_get",
  "fd_fdstat_set_flags",
  "fd_prestat_dir_name",
  "fd_prestat_get",
  "fd_read",
  "fd_seek",
  "fd_write",
  "path_open",
  "path_remove_directory",
  "path_unlink_file",
];

export function importsFor(
  memory: () => ArrayBuffer,
  files: FileImports | undefined,
): WebAssembly.Imports {
  // Addresses come as signed numbers.
  const bytesAt = (address: number, size?: number) => new Uint8Array(memory(), address >>> 0, size);
  const textAt = (address: number) =>
    new TextDecoder().decode(bytesAt(address, bytesAt(address).indexOf(0)));

  function putInfo(address: number, members: bigint[]): number {
    new BigUint64Array(memory(), address >>> 0, members.length).set(members);
    return 0;
  }

  function putList(address: number, room: number, texts: string[]): number {
    const list = new TextEncoder().encode(texts.map((text) => `${text}\0`).join(""));
    if (list.length <= room) bytesAt(address).set(list);
    return list.length;
  }

  /** Turns exceptions into negative error numbers. Where there are no files, none is found. */
  function fileCall<Args extends number[]>(call: (files: FileImports, ...args: Args) => number) {
    return (...args: Args): number => {
      try {
        return files ? call(files, ...args) : -ENOENT;
      } catch (error) {
        const { code } = error as { code?: string };
        if (!code) throw error;
        return -(ERRORS[code] ?? EIO);
      }
    };
  }

  return {
    skrender: {
      now: () => performance.now(),
      stat: fileCall((fs, path: number, info: number) => putInfo(info, fs.stat(textAt(path)))),
      fstat: fileCall((fs, file: number, info: number) => putInfo(info, fs.fstat(file))),
      open: fileCall((fs, path: number, flags: number) => fs.open(textAt(path), flags)),
      close: (file: number) => files?.close(file),
      read: fileCall((fs, file: number, into: number, size: number, offset: number) =>
        fs.read(file, bytesAt(into, size), offset),
      ),
      real_path: fileCall((fs, path: number, list: number, room: number) =>
        putList(list, room, [fs.realPath(textAt(path))]),
      ),
      list_folder: fileCall((fs, path: number, list: number, room: number) =>
        putList(list, room, fs.listFolder(textAt(path))),
      ),
      font_folders: fileCall((fs, _: number, list: number, room: number) =>
        putList(list, room, fs.fontFolders()),
      ),
    },
    // The module has an empty environment and no open streams.
    wasi_snapshot_preview1: {
      random_get(address: number, size: number) {
        crypto.getRandomValues(bytesAt(address, size));
        return 0;
      },
      clock_time_get: (_clock: number, _precision: bigint, time: number) =>
        putInfo(time, [BigInt(Date.now()) * 1_000_000n]),
      environ_sizes_get(count: number, size: number) {
        bytesAt(count, 4).fill(0);
        bytesAt(size, 4).fill(0);
        return 0;
      },
      environ_get: () => 0,
      ...Object.fromEntries(WASI_FILE_CALLS.map((name) => [name, () => EBADF])),
      proc_exit(status: number) {
        throw new Error(`it exited with status ${status}`);
      },
    },
  };
}
