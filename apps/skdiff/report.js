"use strict";

// Small pictures are enlarged by a whole factor, so that single pixels can be seen.
function scale(pictures) {
  const images = [...pictures.querySelectorAll("img")];
  const width = Math.max(...images.map((image) => image.naturalWidth));
  const height = Math.max(...images.map((image) => image.naturalHeight));
  const factor = Math.max(1, Math.floor(480 / Math.max(width, height)));
  pictures.classList.toggle("enlarged", factor > 1);
  pictures.style.setProperty("--widest", `${width * factor}px`);
  for (const image of images)
    image.style.setProperty("--share", `${(100 * image.naturalWidth) / width}%`);
}

addEventListener("load", () => document.querySelectorAll(".pictures").forEach(scale));

addEventListener("click", ({ target }) => {
  if (!target.matches("button")) return;
  for (const button of target.parentElement.children)
    button.setAttribute("aria-pressed", button === target);
  target.closest(".case").querySelector(".pictures").dataset.view = target.dataset.view;
});

addEventListener("input", ({ target }) =>
  target.parentElement.style.setProperty("--split", `${target.value}%`));
