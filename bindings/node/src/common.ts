// What every entry point exports, whichever backend it has.
export type {
  CanvasOutputOptions,
  CanvasPixelOptions,
  FillStyle,
  Gradient,
  GroupEffects,
  Paint,
  ParagraphStyle,
  Point,
  StrokeStyle,
  TextMetrics,
  TextStyle,
} from "./canvas-options.js";
export type { AttributeValue, Element } from "./element.js";
export { SkrenderError, type ErrorCode, type Warning } from "./errors.js";
export type * from "./types.js";
