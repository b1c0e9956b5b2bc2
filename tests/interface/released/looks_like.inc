#include <skrender/compare.h>
#include <skrender/output.h>

bool looks_like(skr_context *context, const skr_document *document, const skr_image *golden) {
  skr_compare_options options = SKR_COMPARE_OPTIONS_INIT;
  options.allow_antialiasing = true;
  skr_comparison result = SKR_COMPARISON_INIT;
  skr_image *drawn = NULL;
  if (skr_output_image(context, document, NULL, &drawn) == SKR_OK)
    skr_compare(context, skr_image_pixels(golden), skr_image_pixels(drawn), &options, &result, NULL);
  skr_image_release(drawn);
  return result.alike;
}
