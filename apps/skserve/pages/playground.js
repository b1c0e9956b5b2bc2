// The playground's frame: its two views, the token, and files that are dropped on it.
import { startEditor } from "./editor.js";
import { startMap } from "./map.js";
import { byId } from "./page.js";

const views = { editor: startEditor(), map: startMap() };
let shown;

function show(name) {
  views[shown]?.hide?.();
  shown = name;
  for (const view of Object.keys(views)) {
    byId(view).hidden = view !== name;
    byId(`show-${view}`).setAttribute("aria-pressed", view === name);
  }
  return views[name].refresh();
}

for (const view of Object.keys(views)) byId(`show-${view}`).onclick = () => show(view);
byId("token-field").onsubmit = (event) => event.preventDefault();
byId("token").onchange = () => show(shown);

document.ondragover = (event) => {
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  document.body.classList.add("dropping");
};
document.ondragleave = () => document.body.classList.remove("dropping");
document.ondrop = async (event) => {
  document.body.classList.remove("dropping");
  const [file] = event.dataTransfer.files;
  if (!file) return;
  event.preventDefault();
  if (shown !== "editor") await show("editor");
  await views.editor.open(file);
};

show("editor");
