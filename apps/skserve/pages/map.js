// The map: pans and zooms over /v1/tiles. Tiles of the last zoom stay, stretched, under the new
// ones until those have come.
import { Camera } from "./camera.js";
import { ask, byId, clamp, explain } from "./page.js";

const SIDE = 256;
const DEEPEST_ZOOM = 24;
const RETRY_MS = [500, 2000, 5000]; // after these, only the button asks again

export function startMap() {
  const view = byId("tiles");
  const tiles = new Map(); // by URL
  const say = (text) => (byId("map-status").textContent = text);
  // The content is the one tile of zoom 0.
  const camera = new Camera(view, { maxScale: 2 ** DEEPEST_ZOOM, onMove: draw });
  const zoomNow = () => clamp(Math.ceil(Math.log2(camera.scale) - 0.1), 0, DEEPEST_ZOOM);

  function drop(url) {
    const { image, loading, retry } = tiles.get(url);
    loading.abort();
    clearTimeout(retry);
    URL.revokeObjectURL(image.src);
    image.remove();
    tiles.delete(url);
  }

  async function load(tile) {
    clearTimeout(tile.retry);
    tile.done = false;
    try {
      const response = await ask(tile.url, { signal: tile.loading.signal });
      tile.image.src = URL.createObjectURL(await response.blob());
      tile.error = null;
    } catch (error) {
      if (tile.loading.signal.aborted) return;
      tile.error = error;
      const mayPass = !error.status || error.status >= 500;
      const delay = RETRY_MS[tile.failures++];
      if (mayPass && delay) tile.retry = setTimeout(() => load(tile), delay);
    }
    tile.image.classList.toggle("failed", Boolean(tile.error));
    tile.done = true;
    draw();
  }

  function add(url, zoom, x, y) {
    const image = Object.assign(new Image(), { alt: "" });
    const tile = { url, zoom, x, y, image, loading: new AbortController(), failures: 0 };
    tiles.set(url, tile);
    view.append(image);
    load(tile);
  }

  // The tiles in view, each of which is asked for unless it has been.
  function loadVisible() {
    const zoom = zoomNow();
    const name = encodeURIComponent(byId("documents").value);
    const size = devicePixelRatio > 1 ? 2 * SIDE : SIDE;
    const query = `size=${size}${byId("heat").checked ? "&debug-view=heat" : ""}`;
    const side = (SIDE * camera.scale) / 2 ** zoom;
    const index = (pixels) => clamp(Math.floor(pixels / side), 0, 2 ** zoom - 1);
    const visible = [];
    for (let y = index(-camera.y); y <= index(view.clientHeight - camera.y); y++) {
      for (let x = index(-camera.x); x <= index(view.clientWidth - camera.x); x++) {
        const url = `v1/tiles/${name}/${zoom}/${x}/${y}.png?${query}`;
        if (!tiles.has(url)) add(url, zoom, x, y);
        visible.push(tiles.get(url));
      }
    }
    return visible;
  }

  // Each edge is rounded by itself, so that neighbours meet without a seam.
  function place(tile, current) {
    const side = (SIDE * camera.scale) / 2 ** tile.zoom;
    const [left, right] = [0, 1].map((step) => Math.round(camera.x + (tile.x + step) * side));
    const [top, bottom] = [0, 1].map((step) => Math.round(camera.y + (tile.y + step) * side));
    Object.assign(tile.image.style, {
      left: `${left}px`,
      top: `${top}px`,
      width: `${right - left}px`,
      height: `${bottom - top}px`,
      zIndex: Number(current),
    });
  }

  function draw() {
    if (!byId("documents").value || byId("map").hidden) return;
    const visible = loadVisible();
    const complete = visible.every((tile) => tile.done);
    for (const tile of tiles.values()) {
      const current = visible.includes(tile);
      if (!current && (complete || !tile.done || tile.error)) drop(tile.url);
      else place(tile, current);
    }
    const error = visible.find((tile) => tile.error)?.error;
    view.setAttribute("aria-busy", !complete);
    byId("retry").hidden = !error;
    say(error ? explain(error).join(". ") : `Zoom ${zoomNow()}`);
  }

  function showWhole() {
    [...tiles.keys()].forEach(drop);
    camera.fit();
  }

  async function refresh() {
    const chosen = byId("documents").value;
    try {
      const { documents } = await (await ask("v1/tiles")).json();
      const options = documents.map((name) => new Option(name, name, false, name === chosen));
      byId("documents").replaceChildren(...options);
      byId("retry").hidden = true;
      say("There are no documents. Start skserve with --tiles DIR to serve a folder.");
      if (documents.includes(chosen)) retry();
      else showWhole();
    } catch (error) {
      say(explain(error).join(". "));
      byId("retry").hidden = false;
    }
  }

  function retry() {
    for (const tile of tiles.values()) if (tile.error && tile.done) load(tile);
    draw();
  }

  camera.setSize(SIDE, SIDE);
  camera.useButtons(byId("map"));
  byId("retry").onclick = refresh;
  byId("heat").onchange = () => {
    byId("map-legend").hidden = !byId("heat").checked;
    draw();
  };
  byId("map-legend").append(...byId("legend-heat").cloneNode(true).childNodes);
  byId("documents").onchange = showWhole;
  return { refresh };
}
