// skbench cards: the time of a PNG from an edited template, beside that of one from its own file.
#include "bench.h"

#include "base/env.h"
#include "os/clock.h"

#include <skrender/edit.h>
#include <skrender/output.h>

static const app_program program = {
    .name = "skbench cards",
    .summary = "time cards from a template beside the same ones from files",
    .usage = "[OPTION]... TEMPLATE.svg...\n",
    .description = "Each card has a new text in every element with data-card. 'template' edits "
                   "one document, and 'files' loads each card's own SVG. Both make a PNG in "
                   "memory, and are means in milliseconds.\n",
    .examples = "Time the card that comes with the service:\nskbench cards assets/cards/post.svg\n",
    .exit_status = "0 if all was measured, 1 if something failed, 2 for a usage error.\n",
};

enum { CACHE_BYTES = 256 << 20 };

static skr_status discard(void *user, const void *bytes, size_t size) {
  (void)user, (void)bytes, (void)size;
  return SKR_OK;
}

static skr_status fill_in(skr_context *context, skr_document *template, uint32_t number) {
  char text[64];
  snprintf(text, sizeof text, "Card %u of a series", number * 7919);
  SKR_TRY(skr_document_begin_edits(context, template));
  for (size_t i = 0;; i++) {
    skr_elements fields; // an edit ends the life of this list
    SKR_TRY(skr_document_select(context, template, "[data-card]", &fields));
    if (!fields.count)
      return skr_fail(skr_env_of(context), SKR_ERROR_INPUT, "no element has data-card");
    if (i == fields.count)
      return skr_document_end_edits(context, template);
    SKR_TRY(skr_document_set_text(context, template, fields.items[i], text));
  }
}

static skr_status time_template(skr_context *context, skr_document *template, uint32_t count,
                                double *ms) {
  skr_context_set_cache_budget(context, CACHE_BYTES);
  const double start = skr_now_ms();
  for (uint32_t i = 0; i < count; i++) {
    SKR_TRY(fill_in(context, template, i));
    SKR_TRY(skr_output_encode(context, template, NULL, discard, NULL));
  }
  *ms = (skr_now_ms() - start) / count;
  return SKR_OK;
}

static skr_status time_files(skr_context *context, skr_document *template, uint32_t count,
                             double *ms) {
  skr_document_options options = SKR_DOCUMENT_OPTIONS_INIT;
  options.picture_only = true;
  skr_context_set_cache_budget(context, 0);
  for (uint32_t i = 0; i < count; i++) {
    const char *text = NULL;
    size_t size = 0;
    skr_document *card = NULL;
    SKR_TRY(fill_in(context, template, i));
    SKR_TRY(skr_document_write(context, template, &text, &size));
    const double start = skr_now_ms();
    SKR_TRY(skr_document_load(context, text, size, &options, &card));
    const skr_status status = skr_output_encode(context, card, NULL, discard, NULL);
    skr_document_destroy(card);
    SKR_TRY(status);
    *ms += (skr_now_ms() - start) / count;
  }
  return SKR_OK;
}

int bench_cards(int argc, char **argv) {
  static const app_option rows[] = {{"cards", NULL, "N", app_parse_count, 0,
                                     "How many to make (default: 1000)", .low = 1, .high = 1e6}};
  static const bench_column columns[] = {{"template", 2}, {"files", 2}, {"times as fast", 1}};
  uint32_t count = 1000;
  bench b;
  const int status = bench_start(&b, &program, rows, APP_COUNT_OF(rows), &count, argc, argv);
  if (status != APP_GO_ON)
    return status;
  if (!b.operand_count)
    bench_fail(&b, "cards", "no template was given");
  bench_table(&b, "One card as a PNG, in milliseconds", columns, APP_COUNT_OF(columns));
  skr_document_options options = SKR_DOCUMENT_OPTIONS_INIT;
  options.no_files = true; // which the cards' own SVG could not reach
  for (int i = 0; i < b.operand_count; i++) {
    const char *path = b.operands[i];
    skr_document *template = NULL;
    double edited = 0, loaded = 0;
    if (bench_check(&b, skr_document_load_file(b.context, path, &options, &template), path) &&
        bench_check(&b, time_files(b.context, template, count, &loaded), path) &&
        bench_check(&b, time_template(b.context, template, count, &edited), path))
      bench_row(&b, path, (const double[]){edited, loaded, loaded / edited});
    skr_document_destroy(template);
  }
  return bench_finish(&b);
}
