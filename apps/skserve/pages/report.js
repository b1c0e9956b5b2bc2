// What is said under the picture: errors and warnings, and where the time went.
import { byId, element, explain } from "./page.js";

// By their names in the Server-Timing header: what the page calls each, and what makes it slow.
const STAGES = {
  queue: ["Waiting", "waiting for a free worker; other requests were being drawn"],
  parse: ["Reading", "reading the SVG and its styles, laying out text and decoding images"],
  upload: ["Uploading", "copying the paths to the device; it grows with their points"],
  host: ["Planning", "turning shapes into commands; it grows with their number"],
  paths: ["Paths", "storing the paths; it grows with their points"],
  rasters: ["Outlines", "flattening curves and strokes, and cutting them into tiles"],
  place: ["Placing", "listing the shapes that touch each tile"],
  sort: ["Sorting", "ordering each tile's shapes from back to front"],
  render: ["Painting", "colouring the pixels; the heat map shows where shapes pile up"],
  filter: ["Filters", "blurs, shadows and other filters; it grows with their area"],
  readback: ["Fetching", "bringing the pixels back from the device"],
  encode: ["Encoding", "compressing the file; it grows with the size of the picture"],
};

export function showTimings(header) {
  const entries = (header?.split(", ") ?? []).map((entry) => entry.split(";dur="));
  const total = Number(entries.find(([name]) => name === "total")?.[1]);
  const stages = entries
    .filter(([name]) => name in STAGES)
    .map(([name, ms]) => ({ name, ms: Number(ms), label: STAGES[name][0], why: STAGES[name][1] }));
  const percent = (ms) => `${Math.min(Math.round((100 * ms) / total), 100)}%`;
  const rows = stages.map(({ name, ms, label, why }) => {
    const bar = element("div");
    bar.style.width = percent(ms);
    const heading = element("th", label, " ", element("small", name));
    const row = element("tr", heading, element("td", bar), element("td", `${ms.toFixed(2)} ms`));
    row.title = `${label}: ${why}`;
    return row;
  });
  byId("timings").replaceChildren(...rows);
  const [slowest] = stages.sort((a, b) => b.ms - a.ms);
  byId("slowest").textContent = slowest
    ? `Drawn in ${total.toFixed(1)} ms, which is the full length of a bar. The slowest step is ` +
      `${slowest.label} (${percent(slowest.ms)}): ${slowest.why}.`
    : "";
}

function showItems(messages, failed, goTo) {
  const items = messages.map(({ line, column, headline, message }) => {
    const item = element("li", ...(headline ? [element("strong", headline), " "] : []), message);
    if (!line) return item;
    const place = element("button", column ? `line ${line}:${column}` : `line ${line}`);
    place.title = "Go there in the text";
    place.onclick = () => goTo(line, column);
    item.prepend(place);
    return item;
  });
  byId("messages").replaceChildren(...items);
  byId("messages").classList.toggle("failed", failed);
}

export function showWarnings(headers, goTo) {
  const warnings = JSON.parse(headers.get("Skrender-Warnings") ?? "[]");
  const unlisted = headers.get("Skrender-Warning-Count") - warnings.length;
  showItems(unlisted ? [...warnings, { message: `and ${unlisted} more` }] : warnings, false, goTo);
}

export function showFailure(headline, message) {
  showItems([{ headline: `${headline}.`, message }], true);
}

export function showProblem(error, goTo) {
  const [headline, message] = explain(error);
  showItems([{ ...error, headline: `${headline}.`, message }], true, goTo);
}
