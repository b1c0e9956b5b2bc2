// The published types accept the documented uses, and refuse wrong ones. This is never run.
import { Canvas, Document, render, SkrenderError, type RenderOptions } from "skrender";
import { toMatchGolden } from "skrender/testing";
import { init, renderPixels } from "skrender/wasm";

const options: RenderOptions = { width: "10cm", fonts: ["fonts", new Uint8Array()] };
export const base64: string = (await render("<svg/>", options)).toString("base64");

using drawing: Document = await Document.open("card.svg");
export const id: string | null | undefined = drawing.setText("title", "Hi").elementAt(1, 2)?.id;
export const png: Buffer = new Canvas(9, 9).fillCircle(4, 4, 3, "teal").renderSync();

await init();
document
  .createElement("canvas")
  .getContext("2d")
  ?.putImageData(await renderPixels("<svg/>"), 0, 0);
export const line = (error: unknown) => error instanceof SkrenderError && error.line;
export const passed: boolean = toMatchGolden(png, "a.png", { tolerance: 0 }).pass;

// @ts-expect-error: there is no such fit
await render("<svg/>", { fit: "squeeze" });
// @ts-expect-error: fonts are chosen when a document is loaded
await drawing.render({ fonts: [] });
