// The document that is being edited. Nothing the user has written is lost: it outlives a reload,
// and what an opened file replaced can be brought back.
import { byId } from "./page.js";

const STORAGE_KEY = "skrender-playground";
const MAX_EDITABLE_BYTES = 2 << 20; // a text area is slow with more
const MAX_EARLIER = 10;
// A comment, a CDATA section, or a start tag, whose name is the group.
const MARKUP =
  /<!--.*?-->|<!\[CDATA\[.*?\]\]>|<(?:[\w.-]+:)?([^\s/>!?]+)(?:"[^"]*"|'[^']*'|[^"'>])*>/gs;

// The text of an SVG file, or null if it is something else, too long to edit, or not UTF-8.
export async function editableText(file) {
  if (file.size > MAX_EDITABLE_BYTES) return null;
  try {
    const text = new TextDecoder("utf-8", { fatal: true }).decode(await file.arrayBuffer());
    return /<([\w.-]+:)?svg[\s/>]/.test(text) ? text : null;
  } catch {
    return null;
  }
}

// Each tab keeps its own work in sessionStorage. A new tab starts from the latest, in localStorage.
// A browser may refuse either, or have too little room.
function storeIn(storage, state) {
  try {
    window[storage].setItem(STORAGE_KEY, JSON.stringify(state));
    return true;
  } catch {
    return false;
  }
}

function storedIn(storage) {
  try {
    return JSON.parse(window[storage].getItem(STORAGE_KEY));
  } catch {
    return null;
  }
}

export class Source {
  name = ""; // of the file that it came from
  file = null; // one that cannot be edited, and is drawn in place of the text
  #earlier = []; // the texts that files have replaced, the latest last
  #untouched = false; // nothing has been typed since a file was opened
  #stored = true;
  #area = byId("source");

  constructor(form, onChange) {
    Object.assign(this, { form, onChange });
    this.#restore(storedIn("sessionStorage") ?? storedIn("localStorage"));
    this.#area.oninput = () => {
      this.#untouched = false;
      this.#changed();
    };
    this.#area.onkeydown = (event) => {
      if (event.key !== "z" || !(event.ctrlKey || event.metaKey) || !this.#untouched) return;
      event.preventDefault();
      this.goBack();
    };
    form.addEventListener("input", () => this.#store());
    byId("go-back").onclick = () => this.goBack();
    addEventListener("beforeunload", (event) => this.#stored || event.preventDefault());
  }

  get isEmpty() {
    return !this.file && !this.#area.value.trim();
  }

  // Text is sent as UTF-8. The byte order mark says so, whatever encoding the text declares.
  get body() {
    return this.file ?? `\uFEFF${this.#area.value}`;
  }

  get fileName() {
    return this.file?.name ?? this.name;
  }

  openText(name, text) {
    if (this.#area.value !== text.replace(/\r\n?/g, "\n")) {
      this.#earlier = [...this.#earlier, { name: this.name, text: this.#area.value }];
      this.#earlier = this.#earlier.slice(-MAX_EARLIER);
      this.#area.value = text;
      this.#area.setSelectionRange(0, 0);
      this.#untouched = true;
    }
    Object.assign(this, { name, file: null });
    this.#changed();
  }

  openFile(file) {
    this.file = file;
    this.#changed();
  }

  // Text that has been edited since it was opened goes to the far end of the list, and is not lost.
  goBack() {
    if (!this.file) {
      const { name, text } = this.#earlier.pop();
      if (!this.#untouched) this.#earlier.unshift({ name: this.name, text: this.#area.value });
      this.name = name;
      this.#area.value = text;
      this.#untouched = false;
    }
    this.file = null;
    this.#changed();
  }

  // Puts the cursor at a place as the service counts it: from 1, and in whole characters. Without
  // a column it selects the line.
  goTo(line, column) {
    const { start, text } = this.#line(line);
    const before = [...text].slice(0, (column || 1) - 1).join("");
    this.#select(start + before.length, start + (column ? before : text).length);
  }

  // Selects the start tag of an element that /v1/element has described.
  selectTag({ name, line, occurrence }) {
    const { start, text } = this.#line(line);
    for (const match of this.#area.value.matchAll(MARKUP)) {
      if (match.index > start + text.length) break;
      if (match.index >= start && match[1] === name && --occurrence === 0) {
        return this.#select(match.index, match.index + match[0].length);
      }
    }
    this.goTo(line);
  }

  #line(number) {
    const lines = this.#area.value.split("\n");
    const start = lines.slice(0, number - 1).reduce((sum, text) => sum + text.length + 1, 0);
    return { start, text: lines[number - 1] ?? "" };
  }

  // A browser does not scroll to a selection that a script has made.
  #select(start, end) {
    if (this.file) return;
    const area = this.#area;
    const lines = area.value.slice(0, start).split("\n");
    const [line, before] = [lines.length, lines.at(-1)];
    area.focus();
    area.setSelectionRange(start, end);
    const { font, lineHeight, tabSize } = getComputedStyle(area);
    const ruler = Object.assign(document.createElement("canvas").getContext("2d"), { font });
    const left = ruler.measureText(before.replaceAll("\t", " ".repeat(tabSize))).width;
    area.scrollTo(left - area.clientWidth / 2, (line - 4) * parseFloat(lineHeight));
  }

  #restore(state) {
    if (typeof state?.text !== "string") return;
    this.#area.value = state.text;
    this.name = state.name;
    this.#earlier = state.earlier;
    this.savedOptions = state.options;
    this.#show();
  }

  #store() {
    const options = Object.fromEntries(new FormData(this.form));
    const state = { name: this.name, text: this.#area.value, earlier: this.#earlier, options };
    const [inTab] = ["sessionStorage", "localStorage"].map(
      (storage) => storeIn(storage, state) || storeIn(storage, { ...state, earlier: [] }),
    );
    this.#stored = inTab;
    byId("unkept").hidden = inTab;
  }

  #show() {
    this.#area.hidden = Boolean(this.file);
    byId("as-it-is").hidden = !this.file;
    byId("file-name").textContent = this.fileName;
    byId("go-back").hidden = !this.file && !this.#earlier.length;
  }

  #changed() {
    this.#store();
    this.#show();
    this.onChange();
  }
}
