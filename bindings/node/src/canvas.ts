// A canvas collects steps, and native/canvas.c plays them each time that a picture is asked for.
import * as styles from "./canvas-options.js";
import * as check from "./checks.js";
import type { Checked } from "./checks.js";
import { Message, type Value } from "./message.js";
import { PARSING, SETUP } from "./options.js";
import { addDocument, addEncoding, backgroundOf, readSource, STILL_FORMATS } from "./requests.js";
import { pixelsOf, type Runtime } from "./runtime.js";
import type { Box, Bytes, LoadOptions, Pixels, SetupOptions, Svg, CallOptions } from "./types.js";

export interface CanvasClass<Output> {
  new (width: number, height: number, options?: SetupOptions): BaseCanvas<Output>;
}

export function canvasClass<Output>(runtime: Runtime<Output>): CanvasClass<Output> {
  return class Canvas extends BaseCanvas<Output> {
    constructor(width: number, height: number, options?: SetupOptions) {
      super(runtime, width, height, options);
    }
  };
}

/**
 * Draws without SVG. A path is SVG's path data, such as "M0 0h10v10z". A malformed path, colour or
 * image is reported when the picture is drawn.
 */
export class BaseCanvas<Output> {
  readonly width: number;
  readonly height: number;
  readonly #runtime: Runtime<Output>;
  readonly #setup: Checked<typeof SETUP>;
  readonly #steps = new Message();

  protected constructor(runtime: Runtime<Output>, width: number, height: number, options: unknown) {
    this.width = check.positive(width, "width");
    this.height = check.positive(height, "height");
    this.#runtime = runtime;
    this.#setup = check.readOptions(SETUP, options, "Canvas");
  }

  // ---- State

  /** Saves the transform and the clip. */
  save(): this {
    return this.#step("save", {});
  }

  restore(): this {
    return this.#step("restore", {});
  }

  /** SVG's matrix(a b c d e f). */
  transform(a: number, b: number, c: number, d: number, e: number, f: number): this {
    const matrix = [a, b, c, d, e, f].map((number) => check.finite(number, "a transform's number"));
    return this.#step("transform", { matrix });
  }

  translate(x: number, y: number): this {
    return this.transform(1, 0, 0, 1, x, y);
  }

  scale(x: number, y = x): this {
    return this.transform(x, 0, 0, y, 0, 0);
  }

  /** Clockwise. */
  rotate(degrees: number): this {
    const angle = (check.finite(degrees, "degrees") * Math.PI) / 180;
    return this.transform(
      Math.cos(angle),
      Math.sin(angle),
      -Math.sin(angle),
      Math.cos(angle),
      0,
      0,
    );
  }

  clip(path: string, style?: styles.FillStyle): this {
    return this.#step("clip", {
      path: check.text(path, "the path"),
      ...check.readOptions(styles.FILL, style, "clip()"),
    });
  }

  /** Applies the effects to all that `draw` draws, as one. */
  group(effects: styles.GroupEffects, draw: (canvas: this) => void): this {
    const checked = check.readOptions(styles.GROUP, effects, "group()");
    check.callback(draw, "draw");
    this.#step("beginGroup", {});
    try {
      draw(this);
    } finally {
      this.#step("endGroup", checked);
    }
    return this;
  }

  // ---- Drawing

  fill(path: string, paint: styles.Paint, style?: styles.FillStyle): this {
    return this.#step("fill", {
      path: check.text(path, "the path"),
      ...styles.readPaint(paint),
      ...check.readOptions(styles.FILL, style, "fill()"),
    });
  }

  fillRect(x: number, y: number, width: number, height: number, paint: styles.Paint): this {
    for (const number of [x, y, width, height]) check.finite(number, "a rectangle's number");
    return this.fill(`M${x} ${y}h${width}v${height}H${x}z`, paint);
  }

  fillCircle(x: number, y: number, radius: number, paint: styles.Paint): this {
    const left = check.finite(x, "x") - check.notNegative(radius, "radius");
    const halfTo = (end: number) => `A${radius} ${radius} 0 0 1 ${end} ${y}`;
    return this.fill(
      `M${left} ${check.finite(y, "y")}${halfTo(x + radius)}${halfTo(left)}z`,
      paint,
    );
  }

  stroke(path: string, paint: styles.Paint, style?: styles.StrokeStyle): this {
    return this.#step("stroke", {
      path: check.text(path, "the path"),
      ...styles.readPaint(paint),
      ...check.readOptions(styles.STROKE, style, "stroke()"),
    });
  }

  /** One line, with (x, y) on its baseline. */
  fillText(
    text: string,
    x: number,
    y: number,
    paint: styles.Paint,
    style?: styles.TextStyle,
  ): this {
    return this.#step("fillText", {
      text: check.text(text, "the text"),
      point: [check.finite(x, "x"), check.finite(y, "y")],
      ...styles.readPaint(paint),
      ...check.readOptions(styles.TEXT, style, "fillText()"),
    });
  }

  /** Wraps the text to the box's width. */
  fillParagraph(text: string, box: Box, paint: styles.Paint, style?: styles.ParagraphStyle): this {
    return this.#step("fillParagraph", {
      text: check.text(text, "the text"),
      box: check.box(box, "the box"),
      ...styles.readPaint(paint),
      ...check.readOptions(styles.PARAGRAPH, style, "fillParagraph()"),
    });
  }

  measureText(text: string, style?: styles.TextStyle): styles.TextMetrics {
    const request = Message.request("measureText").addAll({
      text: check.text(text, "the text"),
      ...check.readOptions(styles.TEXT, style, "measureText()"),
    });
    const reply = this.#runtime.runSync(this.#runtime.pool(this.#setup), request, {});
    const [width = 0, ascent = 0, descent = 0, lineHeight = 0] = reply.numbers("metrics");
    return { width, ascent, descent, lineHeight };
  }

  /** Stretches pixels, or a PNG, JPEG, GIF, WebP or BMP file, over the box. */
  drawImage(image: Bytes | Omit<Pixels, "colorSpace">, box: Box): this {
    return this.#step("drawImage", { box: check.box(box, "the box"), ...styles.readImage(image) });
  }

  /** Stretches a document over the box. It stays a vector. */
  drawSvg(
    svg: Svg,
    box: Box,
    options?: Omit<LoadOptions, keyof (SetupOptions & CallOptions)>,
  ): this {
    const { resolve } = this.#runtime;
    const step = new Message().add("box", check.box(box, "the box"));
    const checked = check.readOptions(PARSING, options, "drawSvg()");
    addDocument(step, readSource(svg, resolve), checked, resolve);
    this.#steps.add("drawSvg", step);
    return this;
  }

  // ---- Pictures

  async render(options?: styles.CanvasOutputOptions): Promise<Output> {
    const { plan, output } = this.#planFile(options);
    const reply = await this.#runtime.run(...plan);
    return this.#runtime.file(reply, output, reply.texts("usedFile"));
  }

  renderSync(options?: styles.CanvasOutputOptions): Output {
    const { plan, output } = this.#planFile(options);
    const reply = this.#runtime.runSync(...plan);
    return this.#runtime.fileSync(reply, output, reply.texts("usedFile"));
  }

  async pixels(options?: styles.CanvasPixelOptions): Promise<Pixels> {
    return pixelsOf(await this.#runtime.run(...this.#planPixels(options)));
  }

  pixelsSync(options?: styles.CanvasPixelOptions): Pixels {
    return pixelsOf(this.#runtime.runSync(...this.#planPixels(options)));
  }

  #step(name: string, fields: Record<string, Value | undefined>): this {
    this.#steps.add(name, new Message().addAll(fields));
    return this;
  }

  #plan(request: Message, options: Checked<typeof styles.CANVAS_PIXELS>) {
    const { zoom = 1, antialias, timeout } = options;
    const side = (length: number) => Math.min(Math.max(Math.round(length * zoom), 1), 2 ** 32 - 1);
    request.addAll({
      width: side(this.width),
      height: side(this.height),
      zoom,
      antialias,
      timeout,
    });
    request.addAll({ background: backgroundOf(options), steps: this.#steps });
    return [this.#runtime.pool(this.#setup), request, options] as const;
  }

  #planFile(given: unknown) {
    const options = check.readOptions(styles.CANVAS_OUTPUT, given, "Canvas.render()");
    const output = options.output && this.#runtime.resolve(options.output);
    const request = Message.request("canvas");
    addEncoding(request, options, output, STILL_FORMATS);
    return { plan: this.#plan(request, options), output };
  }

  #planPixels(given: unknown) {
    const options = check.readOptions(styles.CANVAS_PIXELS, given, "Canvas.pixels()");
    return this.#plan(Message.request("canvas").add("format", "pixels"), options);
  }
}
