// Turns an engine's failures into exceptions, and delivers its warnings.
import type { Reply } from "./message.js";

// In the order of skr_status, from 1.
const CODES = [
  "ARGUMENT",
  "INPUT",
  "LIMIT",
  "MEMORY",
  "IO",
  "DEVICE",
  "TIMEOUT",
  "CANCELLED",
  "MISSING",
] as const;

export type ErrorCode = `ERR_SKRENDER_${(typeof CODES)[number]}`;

/** A failure of the renderer. An argument of a wrong type or range is a TypeError or RangeError. */
export class SkrenderError extends Error {
  override name = "SkrenderError";

  constructor(
    readonly code: ErrorCode,
    message: string,
    /** Where the document is malformed. Both count from 1. */
    readonly line?: number,
    readonly column?: number,
  ) {
    super(message);
  }
}

/** Something that was left out of a picture, or drawn otherwise than the document asks. */
export interface Warning {
  message: string;
  line?: number;
}

/** Who hears about a request's warnings, and what its document is called. */
export interface Audience {
  onWarning?: ((warning: Warning) => void) | undefined;
  path?: string | undefined;
}

/** Messages quote documents, whose control characters must not reach a terminal or a log. */
export function printable(text: string): string {
  return text.replace(
    /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

/** Names the option that raises a limit: the library's "max-depth" is maxDepth here. */
function limitHint(limit: string | undefined): string {
  const option = limit?.replace(/-(.)/g, (_, letter: string) => letter.toUpperCase());
  return option ? ` (${option} raises it)` : "";
}

/** Such as "logo.svg:3:14: " or "line 3, column 14: ". */
function prefix(path: string | undefined, line?: number, column?: number): string {
  if (path) return `${[path, line, column].filter(Boolean).join(":")}: `;
  if (!line) return "";
  return column ? `line ${line}, column ${column}: ` : `line ${line}: `;
}

/** Delivers the reply's warnings, and throws if it is a failure. */
export function checkReply(
  reply: Reply,
  { onWarning, path }: Audience,
  warnByDefault: (text: string) => void,
): Reply {
  const lines = reply.numbers("warningLine");
  for (const [index, text] of reply.texts("warning").entries()) {
    const message = printable(text);
    const line = lines[index];
    if (onWarning) onWarning(line ? { message, line } : { message });
    else warnByDefault(printable(prefix(path, line)) + message);
  }
  const code = CODES[reply.number("status") - 1];
  if (!code) return reply;
  const line = reply.number("line") || undefined;
  const column = reply.number("column") || undefined;
  const step = reply.text("step");
  // A file that cannot be read is named in the message.
  const place = (step ? `${step}(): ` : "") + prefix(code === "IO" ? "" : path, line, column);
  const message = printable(place + reply.text("error") + limitHint(reply.text("limit")));
  throw new SkrenderError(`ERR_SKRENDER_${code}`, message, line, column);
}
