// The editor: posts the source as it changes, and shows the picture, warnings and timings.

const TYPING_PAUSE_MS = 120;
const MAX_EDITABLE_BYTES = 2 << 20;

function element(name, ...children) {
  const made = document.createElement(name);
  made.append(...children);
  return made;
}

// A file's text, or null if it is too long to edit or is not UTF-8.
async function editableText(file) {
  if (file.size > MAX_EDITABLE_BYTES) return null;
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(await file.arrayBuffer());
  } catch {
    return null;
  }
}

function readTimings(header) {
  return header.split(", ").map((entry) => {
    const [name, ms] = entry.split(";dur=");
    return { name, ms: Number(ms) };
  });
}

export function startEditor(byId, ask) {
  const source = byId("source");
  const picture = byId("picture");
  let opened = null; // the file that is sent as it is, until the user types
  let running = null;
  let timer;

  function goToLine(line) {
    const lines = source.value.split("\n");
    const start = lines.slice(0, line - 1).reduce((sum, text) => sum + text.length + 1, 0);
    source.focus();
    source.setSelectionRange(start, start + (lines[line - 1] ?? "").length);
    source.scrollTop = (line - 3) * parseFloat(getComputedStyle(source).lineHeight);
  }

  function showMessages(messages, failed) {
    const items = messages.map(({ line, column, message }) => {
      if (!line) return element("li", message);
      const place = element("button", column ? `line ${line}:${column}` : `line ${line}`);
      place.onclick = () => goToLine(line);
      return element("li", place, message);
    });
    byId("messages").replaceChildren(...items);
    byId("messages").classList.toggle("failed", failed);
    picture.classList.toggle("stale", failed);
    byId("save").hidden = failed;
  }

  function showTimings(timings) {
    const longest = Math.max(...timings.map(({ ms }) => ms));
    const rows = timings.map(({ name, ms }) => {
      const bar = element("div");
      bar.style.width = `${(100 * ms) / longest}%`;
      const time = element("td", `${ms.toFixed(2)} ms`);
      return element("tr", element("th", name), element("td", bar), time);
    });
    byId("timings").replaceChildren(...rows);
  }

  async function showPicture(headers, blob) {
    URL.revokeObjectURL(picture.src);
    picture.src = byId("save").href = URL.createObjectURL(blob);
    picture.hidden = false;
    byId("save").download = blob.type.replace("image/", "picture.");
    const warnings = JSON.parse(headers.get("Skrender-Warnings") ?? "[]");
    const unlisted = headers.get("Skrender-Warning-Count") - warnings.length;
    showMessages(unlisted ? [...warnings, { message: `and ${unlisted} more` }] : warnings, false);
    showTimings(readTimings(headers.get("Server-Timing")));
    await picture.decode();
    const size = `${picture.naturalWidth} × ${picture.naturalHeight}`;
    byId("summary").textContent = `${size} pixels, ${(blob.size / 1024).toFixed(1)} KiB`;
  }

  async function refresh() {
    running?.abort();
    running = new AbortController();
    const { signal } = running;
    const given = [...new FormData(byId("options"))].filter(([, value]) => value);
    try {
      const body = opened ?? source.value;
      const response = await ask(`v1/render?${new URLSearchParams(given)}`, {
        method: "POST",
        body,
        signal,
      });
      await showPicture(response.headers, await response.blob());
    } catch (error) {
      if (signal.aborted) return;
      byId("summary").textContent = error.title ?? "The picture could not be fetched or shown";
      showMessages([error], true);
      showTimings([]);
    }
  }

  function refreshSoon() {
    clearTimeout(timer);
    timer = setTimeout(refresh, TYPING_PAUSE_MS);
  }

  async function open(file) {
    source.value = (await editableText(file)) ?? "";
    source.placeholder = `${file.name} is compressed, large or not UTF-8, so it is sent as it is.`;
    opened = file;
  }

  source.oninput = () => {
    opened = null;
    source.placeholder = "";
    refreshSoon();
  };
  byId("options").oninput = refreshSoon;
  byId("options").onsubmit = (event) => event.preventDefault();
  byId("file").onchange = ({ target }) => target.files[0] && open(target.files[0]).then(refresh);
  return { refresh, open };
}
