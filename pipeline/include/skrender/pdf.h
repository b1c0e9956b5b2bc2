// PDF: documents and pictures as pages of vectors. docs/pdf.md says what stays a vector.
//
//   skr_document_options options = SKR_DOCUMENT_OPTIONS_INIT;
//   options.for_pdf = true; // without it, text becomes outlines and links are lost
//   skr_document_load_file(context, "figure.svg", &options, &document);
//   skr_pdf_create(context, NULL, skr_file_write, file, &pdf);
//   skr_pdf_add_document(pdf, document, NULL, NULL);
//   skr_pdf_finish(pdf);
//   skr_pdf_destroy(pdf);
//
// After a call has failed, every later one returns the same status.
#ifndef SKRENDER_PDF_H
#define SKRENDER_PDF_H

#include <skrender/output.h>

typedef struct skr_pdf skr_pdf;

typedef struct skr_pdf_options {
  // In dots per inch, of what PDF cannot express and so is drawn as pixels. 0 means 300, or what
  // gives a small page 1024 pixels on its longer side, or a large page 16 megapixels.
  double resolution;
  int64_t creation_time; // in seconds since 1970, or -1 for now. Nothing else varies between runs.
  bool version_1_4;      // write PDF 1.4, and not 1.5
} skr_pdf_options;

#define SKR_PDF_OPTIONS_INIT                                                                       \
  { 0, -1, false }

// The PDF keeps `write` and `user`. `options` may be NULL. It is SKR_ERROR_MISSING if the library
// was built without PDF.
SKR_API skr_status skr_pdf_create(skr_context *context, const skr_pdf_options *options,
                                  skr_write_callback write, void *user, skr_pdf **pdf);
SKR_API void skr_pdf_destroy(skr_pdf *pdf);

// Adds a page, whose size is in points. The view, which may be NULL, leads to points too.
SKR_API skr_status skr_pdf_add_page(skr_pdf *pdf, const skr_picture *picture, const skr_view *view,
                                    double width, double height);

// Adds a page that is laid out as skr_output_save() would, with `options->dpi` pixels to the inch
// and no rounding to whole pixels. `options` and `sizes` may be NULL.
SKR_API skr_status skr_pdf_add_document(skr_pdf *pdf, const skr_document *document,
                                        const skr_output_options *options,
                                        const skr_exact_sizes *sizes);

// Writes the fonts and the end of the file. There must be a page.
SKR_API skr_status skr_pdf_finish(skr_pdf *pdf);

#endif
