// The calls of skrender/pdf.h in a build without Cairo. No PDF can be created, so the others are
// never given one.
#include <skrender/pdf.h>

#include "base/env.h"

skr_status skr_pdf_create(skr_context *context, const skr_pdf_options *options,
                          skr_write_callback write, void *user, skr_pdf **pdf) {
  (void)options, (void)write, (void)user;
  *pdf = NULL;
  return skr_fail(skr_env_of(context), SKR_ERROR_MISSING,
                  "this build has no PDF output, which needs Cairo");
}

void skr_pdf_destroy(skr_pdf *pdf) {
  (void)pdf;
}

skr_status skr_pdf_add_page(skr_pdf *pdf, const skr_picture *picture, const skr_view *view,
                            double width, double height) {
  (void)pdf, (void)picture, (void)view, (void)width, (void)height;
  return SKR_ERROR_MISSING;
}

skr_status skr_pdf_add_document(skr_pdf *pdf, const skr_document *document,
                                const skr_output_options *options, const skr_exact_sizes *sizes) {
  (void)pdf, (void)document, (void)options, (void)sizes;
  return SKR_ERROR_MISSING;
}

skr_status skr_pdf_finish(skr_pdf *pdf) {
  (void)pdf;
  return SKR_ERROR_MISSING;
}
