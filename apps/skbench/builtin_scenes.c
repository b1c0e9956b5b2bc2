// skbench's own scenes, as SVG on a page of 1000 x 1000. Each loads the renderer in another way.
#include "scenes.h"

#include <math.h>

double scene_random(uint32_t *seed, double low, double high) {
  *seed = *seed * 1664525 + 1013904223;
  return low + (high - low) * (*seed >> 8) * 0x1p-24;
}

// Appends "x,y ", somewhere within `reach` of the given point.
static void print_near(bench *b, app_bytes *svg, uint32_t *seed, double x, double y, double reach) {
  x += scene_random(seed, -reach, reach);
  y += scene_random(seed, -reach, reach);
  bench_print(b, svg, "%.2f,%.2f ", x, y);
}

// An illustration: a few hundred large curved shapes that hide much of each other.
static void write_petals(bench *b, app_bytes *svg) {
  for (int i = 320; i > 0; i--) {
    const double size = 0.1 + sqrt(i) / 19;
    bench_print(b, svg,
                "<path transform='translate(500 500) rotate(%.1f) scale(%.3f)' "
                "d='M0,0C90,-130 330,-110 480,0C330,60 150,150 0,0Z' fill='hsl(%d,80%%,%d%%)' "
                "fill-opacity='%s' stroke='#402' stroke-width='1.5'/>\n",
                i * 137.508, size, 50 - i / 3, 55 + i % 5 * 4, i % 4 ? "1" : ".7");
  }
}

// A smooth bend with a little noise, the same for the two regions that share a border.
static void print_border_point(bench *b, app_bytes *svg, int column, int row) {
  uint32_t seed = (uint32_t)(column * 7919 + row) * 2654435761U;
  const double x = column * 0.5, y = row * 0.5;
  print_near(b, svg, &seed, x + 5 * sin(y / 13 + x / 31), y + 5 * sin(x / 11 - y / 37), 0.4);
}

// A map: 2,500 regions, whose thin outlines have 400,000 segments of about a pixel.
static void write_regions(bench *b, app_bytes *svg) {
  enum { SIDE = 50, STEPS = 40 };
  uint32_t seed = 1;
  bench_print(b, svg, "<g stroke='#fff' stroke-width='.4' stroke-linejoin='round'>\n");
  for (int i = 0; i < SIDE * SIDE; i++) {
    int column = i % SIDE * STEPS, row = i / SIDE * STEPS;
    bench_print(b, svg, "<path fill='hsl(210,60%%,%.0f%%)' d='M", scene_random(&seed, 25, 85));
    for (int step = 0; step < 4 * STEPS; step++) {
      print_border_point(b, svg, column, row);
      *(step / STEPS % 2 ? &row : &column) += step < 2 * STEPS ? 1 : -1;
    }
    bench_print(b, svg, "Z'/>\n");
  }
  bench_print(b, svg, "</g>\n");
}

// A town plan: 40,000 small polygons, and 3,000 roads that are each stroked twice.
static void write_streets(bench *b, app_bytes *svg) {
  uint32_t seed = 2;
  for (int i = 0; i < 200 * 200; i++) {
    const int x = i % 200 * 5, y = i / 200 * 5;
    bench_print(b, svg, "<path fill='%s' d='M", i * 37 % 11 ? "#d9cfc4" : "#a5d08f");
    for (int corner = 0; corner < 4; corner++)
      print_near(b, svg, &seed, x + ((corner + 1) & 2) * 1.7, y + (corner & 2) * 1.7, 0.6);
    bench_print(b, svg, "Z'/>\n");
  }
  for (int pass = 0; pass < 2; pass++) {
    seed = 3;
    bench_print(b, svg,
                "<g fill='none' stroke-linecap='round' stroke-linejoin='round' stroke='%s' "
                "stroke-width='%s'>\n",
                pass ? "#fff" : "#a99", pass ? "1.2" : "2");
    for (int i = 0; i < 3000; i++) {
      const double x = floor(scene_random(&seed, -2, 50)) * 20;
      const double y = floor(scene_random(&seed, -2, 50)) * 20;
      bench_print(b, svg, "<path d='M");
      for (int step = 0; step < 7; step++)
        print_near(b, svg, &seed, x + i % 2 * step * 10, y + (1 - i % 2) * step * 10, 0.5);
      bench_print(b, svg, "'/>\n");
    }
    bench_print(b, svg, "</g>\n");
  }
}

// A page of print: 14,000 uses of 26 small outlines, each a wavy ring with a stem.
static void write_glyphs(bench *b, app_bytes *svg) {
  uint32_t seed = 4;
  bench_print(b, svg, "<defs>\n");
  for (int glyph = 0; glyph < 26; glyph++) {
    bench_print(b, svg, "<path id='g%d' d='M%.1f,%dh.8v6h-.8z", glyph, glyph % 2 ? 2 : -2.8,
                glyph % 3 * 2 - 5);
    for (int ring = 0; ring < 2; ring++) {
      const double radius = ring ? 1.2 : 1.9, step = (ring ? -M_PI : M_PI) / 12;
      bench_print(b, svg, "M%.1f,0C", radius);
      for (int i = 1; i <= 24; i++)
        print_near(b, svg, &seed, radius * cos(i * step), radius * sin(i * step), 0.2);
    }
    bench_print(b, svg, "'/>\n");
  }
  bench_print(b, svg, "</defs>\n");
  for (int i = 0; i < 170 * 96; i++) {
    const int glyph = (int)scene_random(&seed, 0, 30), line = i / 170;
    if (glyph < 26)
      bench_print(b, svg, "<use href='#g%d' x='%.2f' y='%.2f'/>\n", glyph, 20 + i % 170 * 5.67,
                  20 + line * 10.13);
  }
}

// A scatter plot: 50,000 translucent markers with outlines, piled deep in the middle.
static void write_plot(bench *b, app_bytes *svg) {
  uint32_t seed = 5;
  bench_print(b, svg,
              "<defs><circle id='dot' r='3' fill-opacity='.4' stroke-opacity='.4' "
              "stroke='#123' stroke-width='.7'/></defs>\n");
  for (int i = 0; i < 50000; i++) {
    const double distance = 130 * sqrt(-2 * log(scene_random(&seed, 1e-6, 1)));
    const double angle = scene_random(&seed, 0, 2 * M_PI);
    bench_print(b, svg, "<use href='#dot' x='%.2f' y='%.2f' fill='hsl(%.0f,70%%,50%%)'/>\n",
                500 + distance * cos(angle), 500 + distance * sin(angle + 0.5), distance);
  }
}

static const struct {
  const char *name;
  void (*write)(bench *b, app_bytes *svg);
} builtin_scenes[] = {{"petals", write_petals},
                      {"regions", write_regions},
                      {"streets", write_streets},
                      {"glyphs", write_glyphs},
                      {"plot", write_plot}};

const char *builtin_scene_name(size_t index) {
  return index < APP_COUNT_OF(builtin_scenes) ? builtin_scenes[index].name : NULL;
}

void write_builtin_scene(bench *b, size_t index, app_bytes *svg) {
  bench_print(b, svg,
              "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 1000 1000'>\n"
              "<rect width='1000' height='1000' fill='#faf7f2'/>\n");
  builtin_scenes[index].write(b, svg);
  bench_print(b, svg, "</svg>\n");
}
