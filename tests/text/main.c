// Fonts, shaping, SVG's text layout, colour glyphs and HTML labels.
#include "studio.h"

int main(void) {
  return run_font_tests() + run_shaping_tests() + run_layout_tests() + run_box_tests() +
             run_color_tests() + run_label_tests() + run_scene_tests() + run_paragraph_tests() +
             run_fault_tests() >
         0;
}
