// Shows one case's pictures: side by side, under a slider, blinking, or as their difference.
//
// Each pane is a canvas of its own size on the screen, and all share one camera. Positions are those
// of the comparison: the rectangle that holds both pictures, in which the smaller one has gaps.
"use strict";

globalThis.Viewer = class {
  static BLINK_MS = 500;
  static MAX_SCALE = 64;
  static RING_MARGIN = 9; // pixels of the screen, so that one changed pixel gets a ring that shows
  static HANDLE_REACH = 24;

  view = "side";
  rings = true;
  split = 0.5; // across the pane
  camera = { scale: 1, x: 0, y: 0 }; // (x, y) is the point in the middle of each pane
  fitted = true;
  blinkRole = "expected";
  pointers = new Map();
  test = null;
  images = {};

  constructor(panes, onChange) {
    this.panes = panes;
    this.figures = [...panes.children];
    this.canvas = panes.querySelector("canvas");
    this.onChange = onChange;
    for (const canvas of panes.querySelectorAll("canvas")) this.listenTo(canvas);
    new ResizeObserver(() => this.layOut()).observe(panes);
    setInterval(() => {
      if (this.shownView !== "blink") return;
      this.blinkRole = this.blinkRole === "expected" ? "actual" : "expected";
      this.draw();
    }, Viewer.BLINK_MS);
  }

  // ---- Loading

  // A block is whole once the parser has gone past it.
  static async urlOf(picture) {
    if (picture.url) return picture.url;
    const block = document.getElementById(picture.block);
    if (block?.nextElementSibling || document.readyState !== "loading")
      return `data:image/png;base64,${block?.textContent}`;
    await new Promise((resume) => setTimeout(resume, 100));
    return Viewer.urlOf(picture);
  }

  static async load(picture) {
    if (!picture?.url && !picture?.block) return null;
    const image = new Image();
    image.src = await Viewer.urlOf(picture);
    await image.decode();
    return image;
  }

  static patched(base, patch, [x, y]) {
    const whole = Object.assign(document.createElement("canvas"), { width: base.width, height: base.height });
    const context = whole.getContext("2d");
    context.drawImage(base, 0, 0);
    context.clearRect(x, y, patch.width, patch.height);
    context.drawImage(patch, x, y);
    return whole;
  }

  async show(test) {
    const pictures = [test.expected, test.actual, test.difference];
    this.test = test;
    this.images = {};
    this.width = Math.max(1, ...pictures.map((picture) => picture?.width ?? 0));
    this.height = Math.max(1, ...pictures.map((picture) => picture?.height ?? 0));
    this.fitted = true;
    this.panes.ariaBusy = "true";
    this.layOut();
    const [expected, actual, difference] = await Promise.all(pictures.map(Viewer.load));
    if (this.test !== test) return;
    this.images = { expected, actual, difference };
    if (test.actual?.patch) this.images.actual = Viewer.patched(expected, actual, test.actual.patch);
    this.panes.ariaBusy = "false";
    this.draw();
  }

  get hasBoth() {
    return Boolean(this.test?.expected && this.test.actual);
  }

  get shownView() {
    return this.hasBoth ? this.view : "side";
  }

  // ---- The camera

  layOut() {
    if (!this.test) return;
    this.panes.dataset.view = this.shownView;
    this.figures[1].hidden = !this.hasBoth || this.view !== "side";
    if (this.fitted) this.fit();
    else this.draw();
  }

  // Small pictures are enlarged by a whole factor, so that single pixels can be seen.
  scaleToShow(width, height) {
    const margin = 2 * Viewer.RING_MARGIN + 6;
    const { clientWidth, clientHeight } = this.canvas;
    const scale = Math.min((clientWidth - margin) / width, (clientHeight - margin) / height, 16);
    return scale > 1 ? Math.floor(scale) : Math.max(scale, 1e-3);
  }

  moveTo(scale, x, y, fitted = false) {
    const within = (value, most) => Math.min(Math.max(value, 0), most);
    this.camera = { scale, x: within(x, this.width), y: within(y, this.height) };
    this.fitted = fitted;
    this.panes.classList.toggle("zoomed", !fitted);
    this.draw();
  }

  fit() {
    this.moveTo(this.scaleToShow(this.width, this.height), this.width / 2, this.height / 2, true);
  }

  zoomToRegion({ x, y, width, height }) {
    const around = 32; // pixels, which show where the change is
    this.moveTo(this.scaleToShow(width + around, height + around), x + width / 2, y + height / 2);
  }

  // The point at (right, down) from the pane's middle stays where it is.
  zoomBy(factor, right = 0, down = 0) {
    const { scale, x, y } = this.camera;
    const next = Math.min(scale * factor, Viewer.MAX_SCALE);
    const step = 1 / scale - 1 / next;
    if (next <= Math.min(1, this.scaleToShow(this.width, this.height))) this.fit();
    else this.moveTo(next, x + right * step, y + down * step);
  }

  // ---- The mouse and fingers

  listenTo(canvas) {
    const place = ({ clientX, clientY }) => {
      const box = canvas.getBoundingClientRect();
      return { x: clientX - box.x - box.width / 2, y: clientY - box.y - box.height / 2 };
    };
    canvas.addEventListener("pointerdown", (event) => {
      canvas.setPointerCapture(event.pointerId);
      this.press(event.pointerId, place(event));
    });
    canvas.addEventListener("pointermove", (event) => this.drag(event.pointerId, place(event)));
    canvas.addEventListener("lostpointercapture", (event) => this.pointers.delete(event.pointerId));
    const zoomAt = (event, factor) => {
      event.preventDefault();
      const { x, y } = place(event);
      this.zoomBy(factor, x, y);
    };
    canvas.addEventListener("dblclick", (event) => zoomAt(event, 2));
    canvas.addEventListener("wheel", (event) => zoomAt(event, 2 ** (-event.deltaY / 300)), { passive: false });
  }

  // In the slider's view a drag moves the slider. Once zoomed in, it does so only from near the
  // slider, and elsewhere it pans.
  press(id, point) {
    const fromHandle = Math.abs(point.x - (this.split - 0.5) * this.canvas.clientWidth);
    this.sliding = this.shownView === "slider" && (this.fitted || fromHandle < Viewer.HANDLE_REACH);
    this.pointers.set(id, point);
    this.drag(id, point);
  }

  drag(id, point) {
    const last = this.pointers.get(id);
    if (!last) return;
    this.pointers.set(id, point);
    const other = [...this.pointers.values()].find((next) => next !== point);
    const { scale, x, y } = this.camera;
    if (other) {
      const spread = (from) => Math.max(1, Math.hypot(from.x - other.x, from.y - other.y));
      this.zoomBy(spread(point) / spread(last), other.x, other.y);
    } else if (this.sliding) {
      this.split = Math.min(Math.max(point.x / this.canvas.clientWidth + 0.5, 0), 1);
      this.draw();
    } else if (!this.fitted) {
      this.moveTo(scale, x - (point.x - last.x) / scale, y - (point.y - last.y) / scale);
    }
  }

  // ---- Drawing

  draw() {
    if (!this.test) return;
    const only = this.test.expected ? "expected" : "actual";
    const roles = { side: [only, "actual"], slider: ["expected"], blink: [this.blinkRole], difference: ["difference"] };
    this.figures.forEach((figure, index) => {
      if (!figure.hidden) this.drawPane(figure, roles[this.shownView][index]);
    });
    this.onChange();
  }

  caption(role) {
    if (this.panes.ariaBusy === "true") return "loading…";
    if (this.shownView === "slider") return "expected on the left, actual on the right";
    if (role !== "difference") return `${role} · ${this.test[role]?.width} × ${this.test[role]?.height}`;
    const { forgiven, ignored } = this.test.comparison ?? {};
    return ["red differs", forgiven && "yellow is anti-aliasing", ignored && "blue is ignored"].filter(Boolean).join(" · ");
  }

  drawPane(figure, role) {
    const canvas = figure.querySelector("canvas");
    canvas.ariaLabel = figure.querySelector("figcaption").textContent = this.caption(role);
    canvas.width = Math.round(canvas.clientWidth * devicePixelRatio);
    canvas.height = Math.round(canvas.clientHeight * devicePixelRatio);
    const context = canvas.getContext("2d");
    const scale = this.camera.scale * devicePixelRatio;
    const left = Math.round(canvas.width / 2 - this.camera.x * scale);
    const top = Math.round(canvas.height / 2 - this.camera.y * scale);
    // From the comparison's positions to the canvas's pixels.
    const box = (x, y, width, height) => [left + x * scale, top + y * scale, width * scale, height * scale];
    context.imageSmoothingEnabled = scale < 2;
    context.imageSmoothingQuality = "high";
    if (role === "difference") this.drawDifference(context, box);
    else this.drawPicture(context, box, role);
    if (this.shownView === "slider") this.drawSlider(context, box);
    if (this.rings) this.drawRings(context, box);
  }

  // The stretches of a picture's side between its gaps: where each starts in the picture, where it
  // starts in the comparison, and its length.
  static stretches(side, commonSide, gaps) {
    const found = [];
    let [own, common] = [0, 0];
    for (const { at, size } of [...(side < commonSide ? gaps : []), { at: commonSide, size: 0 }]) {
      if (at > common) found.push([own, common, at - common]);
      own += at - common;
      common = at + size;
    }
    return found;
  }

  static checkers(context) {
    const side = Math.round(8 * devicePixelRatio);
    const tile = Object.assign(document.createElement("canvas"), { width: 2 * side, height: 2 * side });
    const painter = tile.getContext("2d");
    painter.fillStyle = "#fff";
    painter.fillRect(0, 0, 2 * side, 2 * side);
    painter.fillStyle = "#ddd";
    painter.fillRect(0, 0, side, side);
    painter.fillRect(side, side, side, side);
    return context.createPattern(tile, "repeat");
  }

  drawPicture(context, box, role, backdrop = Viewer.checkers(context)) {
    const image = this.images[role];
    if (!image) return;
    const { column_gaps: columnGaps = [], row_gaps: rowGaps = [] } = this.test.comparison ?? {};
    context.fillStyle = backdrop;
    for (const [ownX, x, width] of Viewer.stretches(image.width, this.width, columnGaps))
      for (const [ownY, y, height] of Viewer.stretches(image.height, this.height, rowGaps)) {
        context.fillRect(...box(x, y, width, height));
        context.drawImage(image, ownX, ownY, width, height, ...box(x, y, width, height));
      }
  }

  // The marks lie over a faint gray copy of the expected picture.
  drawDifference(context, box) {
    if (!this.images.difference) return;
    const whole = box(0, 0, this.width, this.height);
    this.drawPicture(context, box, "expected", "#fff");
    context.fillStyle = "#ffffffc0";
    context.fillRect(...whole);
    context.globalCompositeOperation = "saturation";
    context.fillStyle = "#fff";
    context.fillRect(...whole);
    context.globalCompositeOperation = "source-over";
    context.drawImage(this.images.difference, ...whole);
  }

  drawSlider(context, box) {
    const { width, height } = context.canvas;
    const x = Math.round(this.split * width);
    context.save();
    context.beginPath();
    context.rect(x, 0, width - x, height);
    context.clip();
    context.clearRect(0, 0, width, height);
    this.drawPicture(context, box, "actual");
    context.restore();
    const handle = new Path2D(`M${x} 0V${height}`);
    handle.arc(x, height - 14 * devicePixelRatio, 9 * devicePixelRatio, Math.PI / 2, 2.5 * Math.PI);
    Viewer.outline(context, handle, "#0969da");
  }

  drawRings(context, box) {
    const margin = Viewer.RING_MARGIN * devicePixelRatio;
    const rings = new Path2D();
    for (const region of this.test.comparison?.regions ?? []) {
      const [x, y, width, height] = box(region.x, region.y, region.width, region.height);
      rings.roundRect(x - margin, y - margin, width + 2 * margin, height + 2 * margin, margin);
    }
    Viewer.outline(context, rings, "#f0f");
  }

  // A white edge lets the line show on any picture.
  static outline(context, path, color) {
    for (const [style, width] of [["#fff", 4], [color, 2]]) {
      context.strokeStyle = style;
      context.lineWidth = width * devicePixelRatio;
      context.stroke(path);
    }
  }
};
