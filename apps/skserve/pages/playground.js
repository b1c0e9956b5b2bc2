// The playground's frame: its two views, and requests with the token.
//
// A user's SVG goes only into the text area and to the service. All that the service says is shown
// as text, and the page's security policy forbids making markup from strings.
import { startEditor } from "./editor.js";
import { startMap } from "./map.js";

const byId = (id) => document.getElementById(id);

// Resolves to a successful response, or throws an Error that has the problem's members.
async function ask(url, options = {}) {
  const token = byId("token").value.trim();
  const headers = token ? { Authorization: `Bearer ${token}` } : {};
  const response = await fetch(url, { ...options, headers });
  if (response.ok) return response;
  if (response.status === 401) byId("token-field").hidden = false;
  const problem = await response.json().catch(() => ({ detail: response.statusText }));
  throw Object.assign(new Error(problem.detail), problem);
}

const views = { editor: startEditor(byId, ask), map: startMap(byId, ask) };
let shown;

function show(name) {
  shown = name;
  for (const view of Object.keys(views)) {
    byId(view).hidden = view !== name;
    byId(`show-${view}`).setAttribute("aria-pressed", view === name);
  }
  views[name].refresh();
}

for (const view of Object.keys(views)) byId(`show-${view}`).onclick = () => show(view);
byId("token-field").onsubmit = (event) => event.preventDefault();
byId("token").onchange = () => show(shown);

document.ondragover = (event) => {
  event.preventDefault();
  document.body.classList.add("dropping");
};
document.ondragleave = () => document.body.classList.remove("dropping");
document.ondrop = async (event) => {
  document.body.classList.remove("dropping");
  const [file] = event.dataTransfer.files;
  if (!file) return;
  event.preventDefault();
  await views.editor.open(file);
  show("editor");
};

show("editor");
