// Panning and zooming with a mouse, fingers, a touchpad or keys, for the preview and the map.
import { clamp } from "./page.js";

const WHEEL_PIXELS_PER_DOUBLING = 120; // one notch of a usual mouse
const KEY_STEP = 96;
const TAP_SLACK = 5; // pixels that a pointer may slip during a click
const KEPT_IN_VIEW = 40; // pixels of the content, so that it cannot be lost off screen
const ARROWS = { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

// Shows content of some size in a view. The content's corner is at (x, y) of the view, and each of
// its units takes `scale` pixels. Until the user moves it, it stays fitted to the view.
export class Camera {
  x = 0;
  y = 0;
  scale = 1;
  fitted = true;
  #size = [1, 1];
  #pointers = new Map(); // where each one that is down was last
  #moved = false; // since the first pointer came down, so this is no click

  // `onTap` gets a point of the content. Without it, a double click zooms in.
  constructor(view, { maxScale, maxFitScale = maxScale, onMove, onTap }) {
    Object.assign(this, { view, maxScale, maxFitScale, onMove, onTap });
    view.onpointerdown = (event) => this.#press(event);
    view.onpointermove = (event) => this.#drag(event);
    view.onpointerup = view.onpointercancel = (event) => this.#release(event);
    view.onkeydown = (event) => this.#takeKey(event);
    view.addEventListener("wheel", (event) => this.#scroll(event), { passive: false });
    if (!onTap) view.ondblclick = (event) => this.zoom(2, this.#pointOf(event));
    new ResizeObserver(() => (this.fitted ? this.fit() : this.pan(0, 0))).observe(view);
  }

  setSize(width, height) {
    if (width !== this.#size[0] || height !== this.#size[1]) this.fitted = true;
    this.#size = [width, height];
    if (this.fitted) this.fit();
  }

  get #fitScale() {
    const { clientWidth, clientHeight } = this.view;
    return Math.min(clientWidth / this.#size[0], clientHeight / this.#size[1], this.maxFitScale);
  }

  fit() {
    this.fitted = true;
    this.scale = this.#fitScale || 1; // a hidden view has no size
    this.x = (this.view.clientWidth - this.#size[0] * this.scale) / 2;
    this.y = (this.view.clientHeight - this.#size[1] * this.scale) / 2;
    this.onMove();
  }

  pan(dx, dy) {
    const [width, height] = this.#size.map((side) => side * this.scale);
    const { clientWidth, clientHeight } = this.view;
    const kept = Math.min(KEPT_IN_VIEW, width, height);
    this.fitted = false;
    if (!clientWidth) return;
    this.x = clamp(this.x + dx, kept - width, clientWidth - kept);
    this.y = clamp(this.y + dy, kept - height, clientHeight - kept);
    this.onMove();
  }

  // What is at the point `from` of the view ends up at `to`.
  zoom(factor, from = [this.view.clientWidth / 2, this.view.clientHeight / 2], to = from) {
    const before = this.scale;
    this.scale = clamp(before * factor, this.#fitScale / 4, this.maxScale);
    this.x = from[0] - ((from[0] - this.x) * this.scale) / before;
    this.y = from[1] - ((from[1] - this.y) * this.scale) / before;
    this.pan(to[0] - from[0], to[1] - from[1]);
  }

  // Connects the buttons of the classes zoom-in, zoom-out and fit.
  useButtons(bar) {
    bar.querySelector(".zoom-in").onclick = () => this.zoom(2);
    bar.querySelector(".zoom-out").onclick = () => this.zoom(0.5);
    bar.querySelector(".fit").onclick = () => this.fit();
  }

  #pointOf({ clientX, clientY }) {
    const box = this.view.getBoundingClientRect();
    return [clientX - box.x, clientY - box.y];
  }

  #press(event) {
    if (event.button !== 0) return;
    this.#moved = this.#pointers.size > 0;
    this.#pointers.set(event.pointerId, this.#pointOf(event));
    this.view.setPointerCapture(event.pointerId);
  }

  // The middle of the first two pointers, and how far they are apart.
  #grip() {
    const [first, second = first] = this.#pointers.values();
    const middle = [(first[0] + second[0]) / 2, (first[1] + second[1]) / 2];
    return { middle, spread: Math.hypot(first[0] - second[0], first[1] - second[1]) };
  }

  #drag(event) {
    const last = this.#pointers.get(event.pointerId);
    const point = this.#pointOf(event);
    if (!last) return;
    this.#moved ||= Math.hypot(point[0] - last[0], point[1] - last[1]) > TAP_SLACK;
    if (!this.#moved) return;
    const before = this.#grip();
    this.#pointers.set(event.pointerId, point);
    const after = this.#grip();
    const factor = before.spread && after.spread ? after.spread / before.spread : 1;
    this.zoom(factor, before.middle, after.middle);
  }

  #release(event) {
    if (!this.#pointers.delete(event.pointerId)) return;
    const [x, y] = this.#pointOf(event);
    if (event.type === "pointerup" && !this.#moved) {
      this.onTap?.((x - this.x) / this.scale, (y - this.y) / this.scale);
    }
  }

  // A touchpad's pinch comes as small turns of the wheel, with the Control key.
  #scroll(event) {
    event.preventDefault();
    const turn = event.deltaMode
      ? Math.sign(event.deltaY)
      : (event.deltaY * (event.ctrlKey ? 2 : 1)) / WHEEL_PIXELS_PER_DOUBLING;
    this.zoom(2 ** -clamp(turn, -1, 1), this.#pointOf(event));
  }

  #takeKey(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key in ARROWS) this.pan(...ARROWS[event.key].map((sign) => sign * KEY_STEP));
    else if (event.key === "+" || event.key === "=") this.zoom(2);
    else if (event.key === "-") this.zoom(0.5);
    else if (event.key === "0") this.fit();
    else return;
    event.preventDefault();
  }
}
