// Interpolates and adds path data. As in browsers, the paths must have the same commands, though
// one may be relative where another is absolute.
#include "svg/animation/function.h"

#include "svg/shape/path_data.h"

enum { MAX_TERMS = 4 }; // those of a sum, and the underlying value

static void add_point(skr_point *total, skr_point point, double weight) {
  total->x += weight * point.x;
  total->y += weight * point.y;
}

static skr_status append_point(skr_dom *dom, skr_point point) {
  SKR_TRY(skr_append_number(dom, point.x, " "));
  return skr_append_number(dom, point.y, " ");
}

static skr_status append_command(skr_dom *dom, const skr_command *command) {
  static const char *const letters[] = {"M", "L", "Q", "C", "A", "Z"};
  const skr_command_kind kind = command->kind;
  SKR_TRY(skr_append_text(dom, letters[kind]));
  if (kind == SKR_COMMAND_QUAD || kind == SKR_COMMAND_CUBIC)
    SKR_TRY(append_point(dom, command->controls[0]));
  if (kind == SKR_COMMAND_CUBIC)
    SKR_TRY(append_point(dom, command->controls[1]));
  if (kind == SKR_COMMAND_ARC) {
    SKR_TRY(append_point(dom, command->radii));
    SKR_TRY(skr_append_number(dom, command->degrees, command->large ? " 1" : " 0"));
    SKR_TRY(skr_append_text(dom, command->sweep ? " 1 " : " 0 "));
  }
  return kind == SKR_COMMAND_CLOSE ? SKR_OK : append_point(dom, command->to);
}

// The flags of an arc are those of the term with the most weight.
skr_status skr_add_up_paths(skr_dom *dom, const struct skr_weighted_term *terms, size_t count,
                            bool *matched) {
  skr_path_reader readers[MAX_TERMS];
  size_t heaviest = 0;
  for (size_t i = 0; i < count; i++) {
    readers[i] = skr_read_path_data(terms[i].text);
    heaviest = terms[i].weight >= terms[heaviest].weight ? i : heaviest;
  }
  dom->overlay.text.count = 0;
  for (;;) {
    skr_command total = {0};
    size_t present = 0;
    bool alike = true;
    for (size_t i = 0; i < count; i++) {
      skr_command next = {0};
      if (!skr_path_reader_next(&readers[i], &next))
        continue;
      if (i == 0)
        total.kind = next.kind;
      present++;
      alike &=
          next.kind == total.kind && skr_lower(readers[i].letter) == skr_lower(readers->letter);
      add_point(&total.controls[0], next.controls[0], terms[i].weight);
      add_point(&total.controls[1], next.controls[1], terms[i].weight);
      add_point(&total.to, next.to, terms[i].weight);
      add_point(&total.radii, next.radii, terms[i].weight);
      total.degrees += terms[i].weight * next.degrees;
      total.large = i == heaviest ? next.large : total.large;
      total.sweep = i == heaviest ? next.sweep : total.sweep;
    }
    *matched = alike && (present == count || present == 0);
    if (!*matched || present == 0)
      return SKR_OK;
    SKR_TRY(append_command(dom, &total));
  }
}

const char *skr_dom_combine_paths(skr_dom *dom, const char *a, double a_weight, const char *b,
                                  double b_weight) {
  const struct skr_weighted_term terms[] = {{a, a_weight}, {b, b_weight}};
  bool matched = false;
  const skr_status status = skr_add_up_paths(dom, terms, SKR_COUNT_OF(terms), &matched);
  skr_styler_keep_failure(dom->styler, status);
  return status == SKR_OK && matched && dom->overlay.text.count ? dom->overlay.text.items : NULL;
}
