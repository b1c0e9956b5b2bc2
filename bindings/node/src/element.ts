// One element of a document, with the DOM's names where the DOM has them.
import * as check from "./checks.js";
import type { Loaded } from "./loaded.js";
import type { Reply, Value } from "./message.js";
import type { Box } from "./types.js";

/** `null` removes an attribute or a property. */
export type AttributeValue = string | number | null;

function readValue(value: unknown): string | undefined {
  if (value === null) return undefined;
  if (typeof value === "number") return String(check.finite(value, "the value"));
  if (typeof value === "string") return check.text(value, "the value");
  return check.refuse(value, "the value", "a string, a number or null");
}

/** Hands out one object for each element of a document, so that === compares elements. */
export class Elements {
  readonly #known = new Map<number, Element>();

  constructor(readonly loaded: Loaded<unknown>) {}

  /** The elements in a reply's fields of that name. */
  in(reply: Reply, field = "element"): Element[] {
    return reply.numbers(field).map((handle) => {
      const element = this.#known.get(handle) ?? new Element(this, handle);
      this.#known.set(handle, element);
      return element;
    });
  }

  forget(handle: number): void {
    this.#known.delete(handle);
  }
}

export class Element {
  readonly #all: Elements;
  readonly #handle: number;

  /** Elements come from a document. */
  constructor(all: Elements, handle: number) {
    if (!(all instanceof Elements)) throw new TypeError("elements come from a Document");
    this.#all = all;
    this.#handle = handle;
  }

  get id(): string | null {
    return this.getAttribute("id");
  }

  /** Without a prefix, such as "rect". */
  get tagName(): string {
    return this.#edit("locate").text("name") ?? "";
  }

  get parent(): Element | null {
    return this.#relative("parent");
  }

  get children(): Element[] {
    const children: Element[] = [];
    for (let child = this.#relative("firstChild"); child; child = child.#relative("nextSibling")) {
      children.push(child);
    }
    return children;
  }

  /** All text under the element. Setting it replaces all children, and it is never read as markup. */
  get textContent(): string {
    return this.#edit("getText").text("value") ?? "";
  }

  set textContent(text: string | number) {
    this.#edit("setText", { value: readValue(text) ?? "" });
  }

  getAttribute(name: string): string | null {
    return this.#edit("getAttribute", { name: check.text(name, "the name") }).text("value") ?? null;
  }

  setAttribute(name: string, value: AttributeValue): this {
    this.#edit("setAttribute", { name: check.text(name, "the name"), value: readValue(value) });
    return this;
  }

  /** One property of the style attribute, which may be a custom one such as "--accent". */
  getStyle(property: string): string | null {
    const name = check.text(property, "the property");
    return this.#edit("getStyle", { name }).text("value") ?? null;
  }

  setStyle(property: string, value: AttributeValue): this {
    this.#edit("setStyle", { name: check.text(property, "the property"), value: readValue(value) });
    return this;
  }

  hasClass(name: string): boolean {
    return this.#edit("hasClass", { name: check.text(name, "the class") }).number("present") !== 0;
  }

  setClass(name: string, present = true): this {
    this.#edit("setClass", {
      name: check.text(name, "the class"),
      present: check.flag(present, "present"),
    });
    return this;
  }

  /** Adds markup at the end, or before a child. Returns the first new element. */
  insert(markup: string, before?: Element): Element | null {
    if (before !== undefined && !(before instanceof Element && before.#all === this.#all)) {
      check.refuse(before, "before", "an element of the same document");
    }
    const fields = { value: check.text(markup, "the markup"), before: before && before.#handle };
    return this.#all.in(this.#edit("insert", fields))[0] ?? null;
  }

  remove(): void {
    this.#edit("remove");
    this.#all.forget(this.#handle);
  }

  /** The box around all that the element paints. It needs an id, unless it is the root. */
  paintedBox(): Box {
    this.#all.loaded.refuseWhileEditing("paintedBox()");
    const id = this.parent ? this.id : undefined;
    if (id === null) throw new TypeError("paintedBox() needs an element with an id");
    const [x = 0, y = 0, right = 0, bottom = 0] = this.#edit("box", { value: id }).numbers("box");
    return { x, y, width: right - x, height: bottom - y };
  }

  #relative(field: string): Element | null {
    return this.#all.in(this.#edit("locate"), field)[0] ?? null;
  }

  #edit(action: string, fields: Record<string, Value | undefined> = {}): Reply {
    return this.#all.loaded.edit(action, { element: this.#handle, ...fields });
  }
}
