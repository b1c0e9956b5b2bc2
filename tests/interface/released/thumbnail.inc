#include <skrender/context.h>
#include <skrender/document.h>

skr_status thumbnail(skr_context *context, const void *svg, size_t size, uint32_t bgra[64][64]) {
  skr_context_set_limit(context, SKR_LIMIT_MEMORY, 256 << 20);
  skr_context_set_timeout(context, 2);
  skr_document_options options = SKR_DOCUMENT_OPTIONS_INIT;
  options.no_files = true;

  skr_document *document = NULL;
  skr_status status = skr_document_load(context, svg, size, &options, &document);
  const skr_pixels target = {bgra, sizeof *bgra, 64, 64, SKR_FORMAT_BGRA_PREMULTIPLIED};
  if (status == SKR_OK)
    status = skr_document_draw(context, document, NULL, &target);
  skr_document_destroy(document);
  return status;
}
