// A document that is parsed once, and then edited, hit-tested and drawn any number of times.
/// <reference lib="esnext.disposable" preserve="true" />
import * as check from "./checks.js";
import type { Checked } from "./checks.js";
import { Elements, type AttributeValue, type Element } from "./element.js";
import { printable, SkrenderError } from "./errors.js";
import { Loaded } from "./loaded.js";
import type { Message, Reply } from "./message.js";
import { FRAMES, OUTPUT, path as checkPath, PIXELS } from "./options.js";
import { addFile, addLayout, readSource } from "./requests.js";
import { pixelsOf, type Runtime } from "./runtime.js";
import type * as types from "./types.js";

const AT_REST = -1; // SKR_TIME_AT_REST

export interface DocumentClass<Output> {
  new (svg: types.Svg, options?: types.LoadOptions): BaseDocument<Output>;
  /** As the constructor, but it leaves the event loop free. */
  load(svg: types.Svg, options?: types.LoadOptions): Promise<BaseDocument<Output>>;
  /** Loads a file, which may use the images and fonts under its folder. */
  open(path: types.Path, options?: types.LoadOptions): Promise<BaseDocument<Output>>;
  openSync(path: types.Path, options?: types.LoadOptions): BaseDocument<Output>;
}

export function documentClass<Output>(runtime: Runtime<Output>): DocumentClass<Output> {
  const fromSvg = (svg: types.Svg) => readSource(svg, runtime.resolve);
  const fromPath = (path: types.Path) => ({ path: runtime.resolve(checkPath(path, "the path")) });

  return class Document extends BaseDocument<Output> {
    constructor(svg: types.Svg | Loaded<Output>, options?: types.LoadOptions) {
      super(svg instanceof Loaded ? svg : Loaded.loadSync(runtime, fromSvg(svg), options));
    }

    static async load(svg: types.Svg, options?: types.LoadOptions) {
      return new Document(await Loaded.load(runtime, fromSvg(svg), options));
    }

    static async open(path: types.Path, options?: types.LoadOptions) {
      return new Document(await Loaded.load(runtime, fromPath(path), options));
    }

    static openSync(path: types.Path, options?: types.LoadOptions) {
      return new Document(Loaded.loadSync(runtime, fromPath(path), options));
    }
  };
}

/** A drawing that is ready to be asked for. A plain one is still, and neither trimmed nor rotated. */
interface Drawing {
  requestFor(operation: string): Message;
  options: Checked<typeof PIXELS>;
  plain: boolean;
}

/** A picture shows the document as it was at the call, whatever is edited while it is drawn. */
export class BaseDocument<Output> {
  readonly #loaded: Loaded<Output>;
  readonly #elements: Elements;

  protected constructor(loaded: Loaded<Output>) {
    this.#loaded = loaded;
    this.#elements = new Elements(loaded);
  }

  /** In CSS pixels, which are also the coordinates of hit tests. */
  get width(): number {
    return this.#loaded.edit("describe").number("width");
  }

  get height(): number {
    return this.#loaded.edit("describe").number("height");
  }

  /** The seconds that its animations take to show everything once; 0 if nothing moves. */
  get duration(): number {
    return this.#loaded.edit("describe").number("duration");
  }

  /** The moment that is drawn and hit-tested, in seconds. `null` shows animations at rest. */
  get time(): number | null {
    return this.#loaded.time ?? null;
  }

  set time(seconds: number | null) {
    this.#loaded.refuseWhileEditing("time");
    const time = seconds === null ? undefined : check.notNegative(seconds, "time");
    this.#loaded.edit("setTime", { time });
    this.#loaded.time = time;
  }

  // ---- Elements

  get root(): Element {
    return this.querySelector(":root") as Element;
  }

  getElementById(id: string): Element | null {
    return this.#find("find", { value: check.text(id, "the id") })[0] ?? null;
  }

  querySelector(selectors: string): Element | null {
    return this.querySelectorAll(selectors)[0] ?? null;
  }

  querySelectorAll(selectors: string): Element[] {
    return this.#find("select", { value: check.text(selectors, "the selectors") });
  }

  /** The topmost element at a point. */
  elementAt(x: number, y: number): Element | null {
    this.#loaded.refuseWhileEditing("elementAt()");
    const point = [check.finite(x, "x"), check.finite(y, "y")];
    return this.#find("elementAt", { point })[0] ?? null;
  }

  /** All elements that reach into a box, from the top down. */
  elementsIn(box: types.Box): Element[] {
    this.#loaded.refuseWhileEditing("elementsIn()");
    return this.#find("elementsIn", { box: check.box(box, "the box") });
  }

  // ---- Edits

  setAttribute(id: string, name: string, value: AttributeValue): this {
    this.#require(id).setAttribute(name, value);
    return this;
  }

  setStyle(id: string, property: string, value: AttributeValue): this {
    this.#require(id).setStyle(property, value);
    return this;
  }

  /** The text is never read as markup. */
  setText(id: string, text: string | number): this {
    this.#require(id).textContent = text;
    return this;
  }

  /** Makes many edits for the cost of one. If the function throws, all of them are undone. */
  edit(change: (document: this) => void): this {
    const loaded = this.#loaded;
    loaded.refuseWhileEditing("edit()");
    if (check.isA(check.callback(change, "the argument"), "AsyncFunction")) {
      throw new TypeError("edit() takes a function that is not async");
    }
    loaded.edit("begin");
    loaded.editing = true;
    try {
      change(this);
      loaded.edit("end");
    } catch (error) {
      loaded.edit("cancel");
      throw error;
    } finally {
      loaded.editing = false;
    }
    return this;
  }

  /** The document as markup, with its edits. */
  toString(): string {
    return this.#loaded.edit("write").text("value") ?? "";
  }

  // ---- Drawing

  async render(options?: types.OutputOptions): Promise<Output> {
    const { output, ...drawing } = this.#planFile(options);
    const reply = await this.#draw(drawing);
    return this.#loaded.runtime.file(reply, output, [...this.#loaded.inputs]);
  }

  renderSync(options?: types.OutputOptions): Output {
    const { output, ...drawing } = this.#planFile(options);
    const reply = this.#drawSync(drawing);
    return this.#loaded.runtime.fileSync(reply, output, [...this.#loaded.inputs]);
  }

  async pixels(options?: types.PixelOptions): Promise<types.Pixels> {
    const checked = check.readOptions(PIXELS, options, "pixels()");
    return pixelsOf(await this.#draw(this.#planPixels(checked)));
  }

  pixelsSync(options?: types.PixelOptions): types.Pixels {
    const checked = check.readOptions(PIXELS, options, "pixels()");
    return pixelsOf(this.#drawSync(this.#planPixels(checked)));
  }

  /** The pixels of each frame of its animations, each drawn when it is asked for. */
  async *frames(options?: types.FrameOptions): AsyncGenerator<types.Pixels> {
    for (const drawing of this.#planFrames(options)) yield pixelsOf(await this.#draw(drawing));
  }

  *framesSync(options?: types.FrameOptions): Generator<types.Pixels> {
    for (const drawing of this.#planFrames(options)) yield pixelsOf(this.#drawSync(drawing));
  }

  /** Frees the document now, and not when it is garbage-collected. Pending pictures still come. */
  close(): void {
    this.#loaded.close();
  }

  [Symbol.dispose](): void {
    this.close();
  }

  #find(action: string, fields: Record<string, string | number[]>): Element[] {
    return this.#elements.in(this.#loaded.edit(action, fields));
  }

  #require(id: string): Element {
    const element = this.getElementById(id);
    if (element) return element;
    throw new SkrenderError("ERR_SKRENDER_ARGUMENT", printable(`no element has the id "${id}"`));
  }

  /** With `moves`, the engine brings the document back to its own moment afterwards. */
  #request(operation: string, options: Checked<typeof PIXELS>, moves: boolean): Message {
    const { time } = this.#loaded;
    this.#loaded.refuseWhileEditing("drawing");
    const request = this.#loaded.request(operation, options.timeout);
    if (!moves && options.time === undefined) return request;
    return request.addAll({ time: options.time ?? time, returnTo: time ?? AT_REST });
  }

  #planFile(given: unknown): Drawing & { output: string | undefined } {
    const options = check.readOptions(OUTPUT, given, "Document.render()");
    const { runtime, dpi, time } = this.#loaded;
    const output = options.output && runtime.resolve(options.output);
    const file = { output, dpi, time: options.time ?? time };
    const kind = addFile(this.#loaded.request("draw"), options, file);
    const requestFor = (operation: string) => {
      const request = this.#request(operation, options, kind === "animation");
      addFile(request, options, file);
      return request;
    };
    return { requestFor, options, plain: kind === "still", output };
  }

  #planPixels(options: Checked<typeof PIXELS>): Drawing {
    const requestFor = (operation: string) => {
      const request = this.#request(operation, options, false).add("format", "pixels");
      addLayout(request, options, this.#loaded.dpi);
      return request;
    };
    return { requestFor, options, plain: true };
  }

  *#planFrames(given: unknown): Generator<Drawing> {
    const options = check.readOptions(FRAMES, given, "frames()");
    const { fps, duration, time = this.#loaded.time } = options;
    this.#loaded.refuseWhileEditing("frames()");
    const plan = this.#loaded.edit("planFrames", { fps, duration, time });
    for (let frame = 0; frame < plan.number("count"); frame++) {
      const moment = Math.max(plan.number("start"), 0) + frame / plan.number("fps");
      yield this.#planPixels({ ...options, time: moment });
    }
  }

  #draw({ requestFor, options, plain }: Drawing): Promise<Reply> {
    return plain && !options.trim && !options.rotate
      ? this.#loaded.drawPlain(requestFor, options)
      : this.#loaded.run(requestFor("draw"), options);
  }

  #drawSync({ requestFor, options }: Drawing): Reply {
    return this.#loaded.runSync(requestFor("draw"), options);
  }
}
