// The map: pans and zooms over /v1/tiles. Tiles of the last zoom stay, stretched, under the new
// ones until those have come.

const SIDE = 256;
const DEEPEST_ZOOM = 24;
const WHEEL_STEP = 80;
const KEY_STEP = 96;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

export function startMap(byId, ask) {
  const view = byId("tiles");
  const tiles = new Map(); // by URL
  let zoom = 1;
  let centre = [0.5, 0.5]; // in shares of the document's longer side
  let wheel = 0;

  const span = () => SIDE * 2 ** zoom;
  const half = () => [view.clientWidth / 2, view.clientHeight / 2];
  const say = (text) => (byId("map-status").textContent = text);

  function drop(url) {
    const { image, loading } = tiles.get(url);
    loading.abort();
    URL.revokeObjectURL(image.src);
    image.remove();
    tiles.delete(url);
  }

  async function load(url, x, y) {
    const tile = { zoom, x, y, image: new Image(), loading: new AbortController(), done: false };
    tiles.set(url, tile);
    try {
      const response = await ask(url, { signal: tile.loading.signal });
      tile.image.src = URL.createObjectURL(await response.blob());
      tile.image.alt = "";
      view.append(tile.image);
    } catch (error) {
      if (tile.loading.signal.aborted) return;
      tile.error = error.message;
    }
    tile.done = true;
    draw();
  }

  // The URLs of the tiles in view, each of which is asked for unless it has been.
  function loadVisible(corner) {
    const name = encodeURIComponent(byId("documents").value);
    const size = devicePixelRatio > 1 ? 2 * SIDE : SIDE;
    const query = `size=${size}${byId("heat").checked ? "&debug-view=heat" : ""}`;
    const index = (pixels) => clamp(Math.floor(pixels / SIDE), 0, 2 ** zoom - 1);
    const visible = [];
    for (let y = index(corner[1]); y <= index(corner[1] + view.clientHeight); y++) {
      for (let x = index(corner[0]); x <= index(corner[0] + view.clientWidth); x++) {
        const url = `v1/tiles/${name}/${zoom}/${x}/${y}.png?${query}`;
        if (!tiles.has(url)) load(url, x, y);
        visible.push(url);
      }
    }
    return visible;
  }

  function draw() {
    if (!byId("documents").value || byId("map").hidden) return;
    const corner = half().map((reach, axis) => Math.round(centre[axis] * span() - reach));
    const visible = loadVisible(corner);
    const complete = visible.every((url) => tiles.get(url).done);
    for (const [url, tile] of tiles) {
      const current = visible.includes(url);
      if (!current && (complete || !tile.done)) drop(url);
      const side = SIDE * 2 ** (zoom - tile.zoom);
      Object.assign(tile.image.style, {
        left: `${tile.x * side - corner[0]}px`,
        top: `${tile.y * side - corner[1]}px`,
        width: `${side}px`,
        zIndex: Number(current),
      });
    }
    view.setAttribute("aria-busy", !complete);
    say(visible.map((url) => tiles.get(url).error).find(Boolean) ?? `Zoom ${zoom}`);
  }

  function pan(...pixels) {
    centre = centre.map((share, axis) => clamp(share + pixels[axis] / span(), 0, 1));
    draw();
  }

  // The point at `offset` from the middle of the view stays where it is.
  function zoomBy(steps, offset = [0, 0]) {
    const before = span();
    zoom = clamp(zoom + steps, 0, DEEPEST_ZOOM);
    pan(...offset.map((pixels) => pixels * (span() / before - 1)));
  }

  function offsetOf(event) {
    const box = view.getBoundingClientRect();
    return [event.clientX - box.x - half()[0], event.clientY - box.y - half()[1]];
  }

  function reset() {
    [...tiles.keys()].forEach(drop);
    zoom = Math.max(Math.floor(Math.log2(view.clientWidth / SIDE)), 0);
    centre = [0.5, Math.min(half()[1] / span(), 0.5)];
    draw();
  }

  async function refresh() {
    try {
      const { documents } = await (await ask("v1/tiles")).json();
      byId("documents").replaceChildren(...documents.map((name) => new Option(name, name)));
      say("There are no documents. Start skserve with --tiles DIR to serve a folder.");
      reset();
    } catch (error) {
      say(error.message);
    }
  }

  view.onpointerdown = (down) => {
    let last = down;
    view.setPointerCapture(down.pointerId);
    view.onpointermove = (event) => {
      pan(last.clientX - event.clientX, last.clientY - event.clientY);
      last = event;
    };
  };
  view.onpointerup = view.onpointercancel = () => (view.onpointermove = null);
  view.ondblclick = (event) => zoomBy(1, offsetOf(event));
  view.onwheel = (event) => {
    event.preventDefault();
    wheel += event.deltaMode ? Math.sign(event.deltaY) * WHEEL_STEP : event.deltaY;
    if (Math.abs(wheel) < WHEEL_STEP) return;
    zoomBy(-Math.sign(wheel), offsetOf(event));
    wheel = 0;
  };
  view.onkeydown = (event) => {
    if (event.key in ARROWS) pan(...ARROWS[event.key].map((sign) => sign * KEY_STEP));
    else if (event.key === "+" || event.key === "-") zoomBy(event.key === "+" ? 1 : -1);
    else return;
    event.preventDefault();
  };
  byId("zoom-in").onclick = () => zoomBy(1);
  byId("zoom-out").onclick = () => zoomBy(-1);
  byId("heat").onchange = draw;
  byId("documents").onchange = reset;
  addEventListener("resize", draw);
  return { refresh };
}
