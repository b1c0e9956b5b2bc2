// The units of lengths, angles and times.
#include "css/engine.h"

static const skr_font_units usual_font = {.ex = 0.5,
                                          .ch = 0.5,
                                          .cap = 0.7,
                                          .ic = 1,
                                          .line = 1.2,
                                          .script = 0.71,
                                          .script_script = 0.71 * 0.71};

static skr_font_units measure_font(skr_styler *styler, const skr_text_style *font) {
  if (!styler || !font || !styler->options.measure_font)
    return usual_font;
  // Only an interned font keeps its address, and the callback may rely on that too.
  font = skr_css_intern(styler, font, sizeof *font);
  if (font && font != styler->measured_font) {
    styler->font_units = usual_font;
    skr_css_check(styler, styler->options.measure_font(styler->options.user, styler->computing,
                                                       font, &styler->font_units));
    styler->measured_font = font;
  }
  return styler->font_units;
}

// In the order of FONT_UNITS, where each name is followed by its form for the root's font. The last
// three are our own, for the defaults of MathML: the size of a script, of a script's script, and
// the step from the one to the other.
enum { EM, EX, CH, CAP, IC, LH };
#define FONT_UNITS                                                                                 \
  "em rem ex rex ch rch cap rcap ic ric lh rlh skrscript ? skrscriptscript ? skrstep"

static double font_unit(skr_css_reader *r, int unit, bool of_root) {
  skr_styler *styler = r->styler;
  const skr_text_style *font = of_root && styler ? styler->root_font : r->font;
  const double em = font ? font->font_size : styler ? styler->options.font_size : 16;
  if (unit == EM)
    return em;
  if (unit == LH && font && font->line_height.kind != SKR_LENGTH_AUTO)
    return skr_length_resolve(font->line_height, em);
  const skr_font_units units = measure_font(styler, font);
  return em * (double[]){1,
                         units.ex,
                         units.ch,
                         units.cap,
                         units.ic,
                         units.line,
                         units.script,
                         units.script_script,
                         units.script_script / units.script}[unit];
}

// A picture has one viewport, so the small, large and dynamic ones and the container are all that.
#define VIEWPORT_UNITS(side) "v" side "|sv" side "|lv" side "|dv" side "|cq" side

static bool viewport_unit(const skr_styler *styler, const char *name, size_t size, double *pixels) {
  // clang-format off
  const int unit = skr_find_keyword(name, size,
                                    VIEWPORT_UNITS("w") "|" VIEWPORT_UNITS("i") " "
                                    VIEWPORT_UNITS("h") "|" VIEWPORT_UNITS("b") " "
                                    VIEWPORT_UNITS("min") " " VIEWPORT_UNITS("max"));
  // clang-format on
  const double w = styler ? styler->options.width : 0, h = styler ? styler->options.height : 0;
  if (unit >= 0)
    *pixels = (double[]){w, h, skr_min(w, h), skr_max(w, h)}[unit] / 100;
  return unit >= 0;
}

skr_unit skr_measure_unit(skr_css_reader *r, const char *name, size_t size) {
  static const double per_inch[] = {72, 25.4, 2.54, 1, 6, 101.6};
  static const double degrees[] = {1, 180 / SKR_PI, 0.9, 360};
  skr_unit unit = {SKR_DIMENSION_LENGTH, 1};
  int index = skr_find_keyword(name, size, "px pt mm cm in pc q");
  if (index > 0)
    unit.size = (r->styler ? r->styler->options.dpi : 96) / per_inch[index - 1];
  if (index >= 0)
    return unit;
  index = skr_find_keyword(name, size, "deg rad grad turn");
  if (index >= 0)
    return (skr_unit){SKR_DIMENSION_ANGLE, degrees[index]};
  index = skr_find_keyword(name, size, "s ms");
  if (index >= 0)
    return (skr_unit){SKR_DIMENSION_TIME, index ? 1e-3 : 1};
  index = skr_find_keyword(name, size, FONT_UNITS);
  if (index >= 0)
    unit.size = font_unit(r, index / 2, index % 2);
  else if (!viewport_unit(r->styler, name, size, &unit.size))
    unit.dimension = SKR_DIMENSION_NUMBER;
  return unit;
}
