// Run by Vitest and by Jest, from ../golden.test.mjs, which chooses the colour.
const { Canvas, Document, renderPixelsSync, renderSync } = require("skrender");
const { toMatchGolden } = require("skrender/testing");

expect.extend({ toMatchGolden });

const { COLOR, GOLDEN } = process.env;
const square = (fill) =>
  `<svg xmlns="http://www.w3.org/2000/svg" width="8" height="8"><path d="M0 0h4v4H0z" fill="${fill}"/></svg>`;

test("every form of a picture matches", () => {
  const markup = square(COLOR);
  const canvas = new Canvas(8, 8).fillRect(0, 0, 4, 4, COLOR);
  const forms = [markup, Buffer.from(markup), renderSync(markup), renderPixelsSync(markup)];
  for (const form of [...forms, new Document(markup), canvas]) expect(form).toMatchGolden(GOLDEN);
  expect(square("gold")).not.toMatchGolden(GOLDEN);
});
