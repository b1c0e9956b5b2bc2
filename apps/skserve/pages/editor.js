// The editor: posts the source as it changes, shows the picture, and saves it.
import { Camera } from "./camera.js";
import { ask, byId, element } from "./page.js";
import { showFailure, showProblem, showTimings, showWarnings } from "./report.js";
import { Source, editableText } from "./source.js";
import { Timeline } from "./timeline.js";

const TYPING_PAUSE_MS = 120;
const MAX_SCALE = 64;
const PREVIEW_FORMATS = ["png", "jpeg", "webp"]; // any other is shown as PNG, and saved as itself
const EXTENSIONS = { jpeg: "jpg" };
const ANIMATED_WEBP = "animated webp"; // the service makes one of a WebP that is given a rate

export function startEditor() {
  const form = byId("options");
  const picture = byId("picture");
  const source = new Source(form, refreshSoon);
  const camera = new Camera(byId("preview"), {
    maxScale: MAX_SCALE,
    maxFitScale: 1,
    onMove: placePicture,
    onTap: findElement,
  });
  const timeline = new Timeline(refresh);
  const goTo = (line, column) => source.goTo(line, column);
  let running = null;
  let timer;

  const render = (query, body, signal) =>
    ask(`v1/render?${query}`, { method: "POST", body, signal });

  function options() {
    const query = new URLSearchParams([...new FormData(form)].filter(([, value]) => value));
    if (timeline.time !== null) query.set("time", timeline.time.toFixed(3));
    return query;
  }

  function placePicture() {
    Object.assign(picture.style, {
      left: `${Math.round(camera.x)}px`,
      top: `${Math.round(camera.y)}px`,
      width: `${picture.naturalWidth * camera.scale}px`,
      imageRendering: camera.scale >= 2 ? "pixelated" : "",
    });
    byId("scale").textContent = `${Math.round(camera.scale * 100)}%`;
  }

  function setBusy(busy) {
    byId("preview").setAttribute("aria-busy", busy);
    byId("working").hidden = !busy;
  }

  function setFailed(failed) {
    picture.classList.toggle("stale", failed);
    if (!failed) return;
    byId("summary").textContent = picture.hidden ? "" : "This is the last picture that worked.";
    showTimings(null);
  }

  async function showPicture(response, signal) {
    const blob = await response.blob();
    URL.revokeObjectURL(picture.src);
    picture.src = URL.createObjectURL(blob);
    await picture.decode();
    signal.throwIfAborted();
    picture.hidden = false;
    camera.setSize(picture.naturalWidth, picture.naturalHeight);
    const size = `${picture.naturalWidth} × ${picture.naturalHeight}`;
    byId("summary").textContent = `${size} pixels, ${(blob.size / 1024).toFixed(1)} KiB`;
    timeline.setDuration(Number(response.headers.get("Skrender-Duration")));
    showWarnings(response.headers, goTo);
    showTimings(response.headers.get("Server-Timing"));
  }

  async function draw(signal) {
    const query = options();
    if (!PREVIEW_FORMATS.includes(query.get("format"))) query.set("format", "png");
    for (const view of ["heat", "tiles"]) {
      byId(`legend-${view}`).hidden = query.get("debug-view") !== view;
    }
    if (source.isEmpty) {
      showFailure("There is nothing to draw", "Type or paste an SVG, or open a file.");
      return false;
    }
    try {
      await showPicture(await render(query, source.body, signal), signal);
      return true;
    } catch (error) {
      if (signal.aborted) return false;
      if (error.name !== "EncodingError") showProblem(error, goTo);
      else showFailure("The browser cannot show so large a picture", "You can still save it.");
      return false;
    }
  }

  async function refresh() {
    clearTimeout(timer);
    running?.abort();
    running = new AbortController();
    const { signal } = running;
    setBusy(true);
    const drawn = await draw(signal);
    if (signal.aborted) return false;
    setFailed(!drawn);
    setBusy(false);
    return drawn;
  }

  function refreshSoon() {
    clearTimeout(timer);
    running?.abort();
    setBusy(true);
    timer = setTimeout(refresh, TYPING_PAUSE_MS);
  }

  async function findElement(x, y) {
    const query = options();
    query.delete("format");
    query.set("point", `${x.toFixed(2)},${y.toFixed(2)}`);
    try {
      const response = await ask(`v1/element?${query}`, { method: "POST", body: source.body });
      const { element: found } = await response.json();
      byId("found").textContent = found
        ? `That is the <${found.name}${found.id ? ` id="${found.id}"` : ""}> in line ${found.line}.`
        : "There is no element at that point.";
      if (found) source.selectTag(found);
    } catch (error) {
      showProblem(error, goTo);
    }
  }

  // It asks for a picture of its own, so it saves the text and the settings as they are now.
  async function save() {
    const query = options();
    if (["apng", "gif", ANIMATED_WEBP].includes(query.get("format"))) query.delete("time");
    if (query.get("format") === ANIMATED_WEBP) {
      query.set("format", "webp");
      query.set("fps", "30");
    }
    const format = query.get("format");
    const stem = source.fileName.replace(/\.(svgz?|svg\.gz)$/i, "") || "picture";
    Object.assign(byId("save"), { disabled: true, textContent: "Saving…" });
    try {
      const link = element("a");
      link.href = URL.createObjectURL(await (await render(query, source.body)).blob());
      link.download = `${stem}.${EXTENSIONS[format] ?? format}`;
      link.click();
      URL.revokeObjectURL(link.href);
    } catch (error) {
      showProblem(error, goTo);
    }
    Object.assign(byId("save"), { disabled: false, textContent: "Save" });
  }

  // Only the service can tell whether a file that is not plain text is an SVG.
  async function open(file) {
    const text = await editableText(file);
    if (text !== null) return source.openText(file.name, text);
    try {
      // A copy, since a File can no longer be read once it has changed on disk.
      const copy = new File([await file.arrayBuffer()], file.name);
      await render("width=1&height=1", copy).catch((error) => {
        if (error.status === 400 || error.status === 422) throw error;
      });
      source.openFile(copy);
    } catch {
      showFailure(`${file.name} was not opened`, "It cannot be read as SVG. Your text is kept.");
    }
  }

  // The service lists its formats. Bare pixels are of no use as a download.
  async function listFormats() {
    const { paths } = await (await ask("openapi.json")).json();
    const { schema } = paths["/v1/render"].post.parameters.find(({ name }) => name === "format");
    const names = [...schema.enum.filter((name) => name !== "rgba"), ANIMATED_WEBP];
    form.elements.format.replaceChildren(...names.map((name) => new Option(name, name)));
  }

  async function restoreOptions() {
    await listFormats().catch(() => {}); // the first drawing will say what is wrong
    for (const [name, value] of Object.entries(source.savedOptions ?? {})) {
      if (form.elements[name]) form.elements[name].value = value;
    }
  }

  camera.useButtons(byId("editor"));
  form.oninput = refreshSoon;
  form.onsubmit = (event) => event.preventDefault();
  byId("save").onclick = save;
  byId("open").onclick = () => byId("file").click();
  byId("file").onchange = async ({ target }) => {
    if (target.files[0]) await open(target.files[0]);
    target.value = ""; // or choosing the same file again would be no change
  };
  const restored = restoreOptions();
  return { refresh: () => restored.then(refresh), open, hide: () => timeline.pause() };
}
