// The list of cases with its filters, the open case, the keys, and the buttons of a review.
// Users' text reaches the page only as textContent.
"use strict";

const WORST_FIRST = ["error", "different", "missing", "added", "removed", "obsolete", "updated", "pruned", "alike"];
const $ = (selector) => document.querySelector(selector);

const data = JSON.parse($("#data").textContent);
const cases = data.cases
  .map((test, index) => ({ ...test, index, regions: test.comparison?.regions ?? [] }))
  .toSorted((a, b) => WORST_FIRST.indexOf(a.outcome) - WORST_FIRST.indexOf(b.outcome));
const shownOutcomes = new Set(WORST_FIRST.filter((outcome) => outcome !== "alike"));
const viewer = new globalThis.Viewer($("#panes"), showViewerState);
let listed = [];
let current = null;
let regionIndex = -1;

function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

function nameOfElement({ tag, id, ancestor_id: ancestor, line }) {
  return `${tag}${id ? `#${id}` : ""}${ancestor ? ` in #${ancestor}` : ""} (line ${line})`;
}

// ---- The list

function stateOf(test) {
  return test.decision ?? test.outcome;
}

function showRow(test) {
  test.row ??= make("button", { onclick: () => openCase(test) });
  test.row.className = stateOf(test);
  const state = `${test.warnings.length ? "⚠ " : ""}${stateOf(test)}`;
  test.row.replaceChildren(make("span", {}, test.name), make("small", {}, state));
  return test.row;
}

function matches(test, words) {
  const elements = test.regions.flatMap((region) => region.elements.map(nameOfElement));
  test.searched ??= [test.name, ...elements].join("\n").toLowerCase();
  return shownOutcomes.has(test.outcome) && words.every((word) => test.searched.includes(word));
}

function showList(wanted = current) {
  const words = $("#search").value.toLowerCase().split(" ");
  listed = cases.filter((test) => matches(test, words));
  const rows = document.createDocumentFragment();
  for (const test of listed) rows.append(test.row ?? showRow(test));
  $("#list").replaceChildren(rows);
  for (const button of $("#filters").children) button.ariaPressed = shownOutcomes.has(button.className);
  openCase(listed.includes(wanted) ? wanted : listed[0]);
}

function makeFilter(outcome) {
  const count = data.counts[outcome];
  const toggle = () => {
    if (!shownOutcomes.delete(outcome)) shownOutcomes.add(outcome);
    showList();
  };
  const plural = outcome === "error" && count > 1 ? "s" : "";
  return make("button", { className: outcome, onclick: toggle }, `${count} ${outcome}${plural}`);
}

function step(by) {
  openCase(listed[listed.indexOf(current) + by] ?? current);
}

// ---- The open case

function showCommand(holder, command) {
  holder.hidden = !command || Boolean(data.review);
  const [code, button] = [holder.querySelector("code"), holder.querySelector("button")];
  code.textContent = command;
  button.textContent = "Copy";
  button.hidden = !navigator.clipboard;
  button.onclick = async () => {
    await navigator.clipboard.writeText(command);
    button.textContent = "Copied";
  };
}

function makeRegionRow({ x, y, width, height, elements }, index) {
  const names = elements.map((element) => make("code", {}, nameOfElement(element)));
  const place = `${width} × ${height} at ${x}, ${y}`;
  return make("li", {}, make("button", { onclick: () => goToRegion(index) }, place, ...names));
}

function goToRegion(index) {
  if (!current?.regions.length) return;
  regionIndex = index % current.regions.length;
  $("#regions").querySelectorAll("button").forEach((button, at) => (button.ariaPressed = at === regionIndex));
  $("#regions").children[regionIndex].scrollIntoView({ block: "nearest" });
  viewer.zoomToRegion(current.regions[regionIndex]);
}

function showVerdict() {
  $("#verdict").className = $("#verdict").textContent = stateOf(current);
  $("#accept").disabled = current.decision === "accepted";
  $("#reject").disabled = current.decision === "rejected";
}

function showPictures(test) {
  const hasPictures = [test.expected, test.actual].some((picture) => picture?.url || picture?.block);
  $("#panes").hidden = $("#tools").hidden = !hasPictures;
  $("#split").hidden = true;
  if (!hasPictures) return;
  viewer.show(test).catch(() => {
    if (test === current) $("#problem").textContent = "A picture of this case cannot be loaded.";
  });
}

function openCase(test) {
  const previous = current;
  current = test;
  $("#case").hidden = !test;
  $("#empty").hidden = Boolean(test);
  $("#empty").textContent = data.counts.alike === cases.length ? "All pictures are alike." : "No case matches the filter.";
  if (previous) previous.row.ariaCurrent = false;
  if (!test) return;
  test.row.ariaCurrent = true;
  $("#position").textContent = `${listed.indexOf(test) + 1} of ${listed.length}`;
  if (test === previous) return;

  // Scrolls the list alone, where scrollIntoView() would move a phone's whole page.
  const [row, list] = [test.row.getBoundingClientRect(), $("#list").getBoundingClientRect()];
  $("#list").scrollTop += Math.min(row.top - list.top, 0) + Math.max(row.bottom - list.bottom, 0);
  if (previous) history.replaceState(null, "", `#${encodeURIComponent(test.name)}`);
  $("h2").textContent = test.name;
  $("#detail").textContent = test.detail;
  $("#problem").textContent = "";
  $("#warnings").replaceChildren(...test.warnings.map((warning) => make("li", {}, warning)));
  $("#regions").replaceChildren(...test.regions.map(makeRegionRow));
  regionIndex = -1;
  $("#decide").hidden = !data.review || !test.accept;
  $("#accept").textContent = test.actual_path ? "Accept" : "Accept and delete";
  showCommand($("#command"), test.accept);
  showVerdict();
  showPictures(test);
}

function showViewerState() {
  $("#views [data-view=difference]").disabled = !viewer.test.difference;
  $("#views").hidden = $("#marking").hidden = !viewer.hasBoth;
  for (const button of $("#views").children) button.ariaPressed = button.dataset.view === viewer.view;
  $("#marks").ariaPressed = viewer.rings;
  $("#zoom").textContent = `${Math.round(viewer.camera.scale * 100)}%`;
  $("#split").hidden = $("#panes").hidden || viewer.shownView !== "slider";
  $("#split").value = viewer.split * 100;
}

function changeViewer(changes) {
  Object.assign(viewer, changes);
  viewer.layOut();
}

// ---- A review

async function ask(path, method = "POST") {
  const reply = await fetch(path, { method }).catch(() => {
    throw new Error("skdiff does not answer. It may have been ended.");
  });
  const text = await reply.text();
  if (!reply.ok) throw new Error(text);
  return text;
}

function showProblem(error) {
  $("#problem").textContent = error.message;
}

function showDecision(test, decision) {
  test.decision = decision;
  showRow(test);
  if (test === current) showVerdict();
}

function showProgress() {
  const open = cases.filter((test) => test.accept);
  $("#progress").textContent = `${open.filter((test) => test.decision).length} of ${open.length} decided`;
}

async function decide(test, verb) {
  await ask(`${verb}/${test.index}`);
  showDecision(test, `${verb}ed`);
  showProgress();
}

async function decideAndGoOn(verb) {
  const test = current;
  if (!data.review || !test?.accept) return;
  await decide(test, verb);
  if (test === current) step(1);
}

// One after the other, so that a failure stops the rest and shows its case.
async function acceptListed() {
  const open = listed.filter((test) => test.accept && !test.decision);
  const deleted = open.filter((test) => !test.actual_path).length;
  if (!confirm(`Accept ${open.length} cases? That deletes ${deleted} golden pictures.`)) return;
  for (const test of open)
    await decide(test, "accept").catch((error) => {
      openCase(test);
      throw error;
    });
}

async function finish() {
  await ask("finish");
  data.review = false;
  $("#accept-listed").hidden = $("#finish").hidden = $("#decide").hidden = true;
  $("#progress").textContent += ". Finished: this page can be closed.";
}

async function beginReview() {
  $("#review").hidden = $("#review-keys").hidden = false;
  const letters = await ask("decisions", "GET");
  for (const test of cases) {
    const decision = { a: "accepted", r: "rejected" }[letters[test.index]];
    if (decision) showDecision(test, decision);
  }
  showProgress();
}

// ---- Buttons and keys

// Each row has an element to click, its keys, and what they do.
const ACTIONS = [
  ["#next", ["j", "ArrowDown"], () => step(1)],
  ["#previous", ["k", "ArrowUp"], () => step(-1)],
  ["#next-region", ["n"], () => goToRegion(regionIndex + 1)],
  ["#marks", ["m"], () => changeViewer({ rings: !viewer.rings })],
  ["#zoom-in", ["+", "="], () => viewer.zoomBy(2)],
  ["#zoom-out", ["-"], () => viewer.zoomBy(1 / 2)],
  ["#fit", ["0"], () => viewer.fit()],
  ["#search", ["/"], () => $("#search").focus()],
  ["#accept", ["a"], () => decideAndGoOn("accept").catch(showProblem)],
  ["#reject", ["r"], () => decideAndGoOn("reject").catch(showProblem)],
  ["#accept-listed", [], () => acceptListed().catch(showProblem)],
  ["#finish", [], () => finish().catch(showProblem)],
  ...["side", "slider", "blink", "difference"].map((view, index) => [
    `#views [data-view=${view}]`,
    [`${index + 1}`],
    () => changeViewer({ view }),
  ]),
];

function onKey(event) {
  if (event.target === $("#search")) {
    if (event.key === "Enter" || event.key === "Escape") event.target.blur();
    return;
  }
  const action = ACTIONS.find(([, keys]) => keys.includes(event.key));
  if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  if (!event.repeat || event.key !== "a") action[2](); // a held key must not accept what was not seen
}

// The address names a case after its #, so that one can be linked to.
function followAddress() {
  const linked = cases.find((test) => `#${encodeURIComponent(test.name)}` === location.hash);
  if (linked || cases.length === 1) shownOutcomes.add((linked ?? cases[0]).outcome);
  $("#search").value = "";
  showList(linked);
}

function start() {
  $("h1").textContent = data.title;
  $("#filters").append(...WORST_FIRST.filter((outcome) => data.counts[outcome]).map(makeFilter));
  showCommand($("#command-for-all"), data.accept);
  for (const [selector, , act] of ACTIONS) $(selector).addEventListener("click", act);
  addEventListener("keydown", onKey);
  $("#search").addEventListener("input", () => showList());
  $("#split").addEventListener("input", ({ target }) => changeViewer({ split: target.value / 100 }));
  addEventListener("hashchange", followAddress);
  followAddress();
  if (data.review) beginReview().catch(showProblem);
}

start();
