// The document level: an SVG file becomes a PNG file.
#include <skrender/context.h>
#include <skrender/document.h>
#include <skrender/output.h>

#include <stdio.h>

int main(int argc, char **argv) {
  if (argc != 3) {
    fputs("usage: document IN.svg OUT.png\n", stderr);
    return 2;
  }
  skr_context *context = NULL;
  skr_document *document = NULL;
  if (skr_context_create(NULL, &context) != SKR_OK)
    return 1;
  const bool saved = skr_document_load_file(context, argv[1], NULL, &document) == SKR_OK &&
                     skr_output_save(context, document, NULL, argv[2]) == SKR_OK;
  if (!saved)
    fprintf(stderr, "%s\n", skr_context_message(context));
  skr_document_destroy(document);
  skr_context_destroy(context);
  return saved ? 0 : 1;
}
