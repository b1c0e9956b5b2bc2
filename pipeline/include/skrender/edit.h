// Live documents: find elements, change them, ask what lies at a point, and write the result out.
//
//   skr_element bar;
//   skr_document_find(context, document, "bar", &bar);
//   skr_document_set_attribute(context, document, bar, "height", "120");
//   skr_document_draw(context, document, NULL, &pixels); // or see skrender/redraw.h
//
// After each edit skr_document_picture() is a new picture. Those that were retained earlier stay as
// they are. An edit that fails leaves the document as it was.
//
// Changing an attribute, a style or a text costs about as much as the elements that look different.
// The whole document is recorded again after a change to its structure, an id, the root, a style
// sheet, or an element that others refer to; make many such changes between
// skr_document_begin_edits() and skr_document_end_edits().
//
// None of this works on a document that was loaded with `picture_only`. All text is UTF-8. What a
// call returns belongs to the document, and lasts until the next call of this header on it, which
// may be given it.
#ifndef SKRENDER_EDIT_H
#define SKRENDER_EDIT_H

#include <skrender/document.h>

// Stands for one element of one document until that is removed, and never for another. 0 is none,
// and is SKR_ERROR_ARGUMENT where an element is needed.
typedef uint32_t skr_element;

typedef struct skr_elements {
  const skr_element *items;
  size_t count;
} skr_elements;

// ---- Finding elements. Finding none is no failure.

SKR_API skr_status skr_document_find(skr_context *context, skr_document *document, const char *id,
                                     skr_element *element);

// All that match a list of CSS selectors, in the document's order. ":root" is the root.
SKR_API skr_status skr_document_select(skr_context *context, skr_document *document,
                                       const char *selectors, skr_elements *elements);

// The library owns this struct.
typedef struct skr_element_place {
  const char *name; // without a prefix, such as "rect"
  uint32_t line;    // in the text that was loaded; an element that was added has its parent's
  skr_element parent, first_child, next_sibling;
} skr_element_place;

SKR_API skr_status skr_document_locate(skr_context *context, skr_document *document,
                                       skr_element element, const skr_element_place **place);

// ---- Hit tests, in the document's coordinates
//
// They follow transforms, clips, display, visibility and pointer-events, and as in a browser they
// pass over opacity, masks, filters and markers. What a `use` shows counts as the `use`. A text, an
// image and a foreignObject count as their boxes.

// The topmost element at a point, or 0.
SKR_API skr_status skr_document_element_at(skr_context *context, skr_document *document, double x,
                                           double y, skr_element *element);

// All that reach into a box, from the top down.
SKR_API skr_status skr_document_elements_in(skr_context *context, skr_document *document,
                                            skr_rect box, skr_elements *elements);

// ---- Attributes, styles, classes and text
//
// A missing value is NULL, and setting NULL removes one. A value that its attribute or property
// cannot have is SKR_ERROR_ARGUMENT.

SKR_API skr_status skr_document_get_attribute(skr_context *context, skr_document *document,
                                              skr_element element, const char *name,
                                              const char **value);
SKR_API skr_status skr_document_set_attribute(skr_context *context, skr_document *document,
                                              skr_element element, const char *name,
                                              const char *value);

// An attribute may have any name, so setting a misspelt one succeeds and changes nothing. This says
// whether a name is that of an attribute or a property that skrender reads, or that the document
// has.
SKR_API skr_status skr_document_knows_name(skr_context *context, skr_document *document,
                                           const char *name, bool *known);

// One property of the style attribute, which may be a custom one such as "--accent".
SKR_API skr_status skr_document_get_style(skr_context *context, skr_document *document,
                                          skr_element element, const char *property,
                                          const char **value);
SKR_API skr_status skr_document_set_style(skr_context *context, skr_document *document,
                                          skr_element element, const char *property,
                                          const char *value);

SKR_API skr_status skr_document_has_class(skr_context *context, skr_document *document,
                                          skr_element element, const char *name, bool *present);
SKR_API skr_status skr_document_set_class(skr_context *context, skr_document *document,
                                          skr_element element, const char *name, bool present);

// All text under the element. Setting it replaces all children and comments, and it is never read
// as markup.
SKR_API skr_status skr_document_get_text(skr_context *context, skr_document *document,
                                         skr_element element, const char **text);
SKR_API skr_status skr_document_set_text(skr_context *context, skr_document *document,
                                         skr_element element, const char *text);

// ---- Structure

// Adds markup, such as "<circle r='5'/>", to `parent`: before its child `before`, or last if that
// is 0. Malformed markup is SKR_ERROR_INPUT. `first` may be NULL, and gets the first new element.
SKR_API skr_status skr_document_insert(skr_context *context, skr_document *document,
                                       skr_element parent, skr_element before, const char *markup,
                                       skr_element *first);

// Removes the element and all under it. The comments around it stay.
SKR_API skr_status skr_document_remove(skr_context *context, skr_document *document,
                                       skr_element element);

// ---- Many edits at once
//
// Between these the picture stays as it was, and only the calls of this header that are not hit
// tests may look at the elements. An edit that is refused for its arguments changes nothing. Any
// other failure undoes all edits since the beginning, and ends them.

SKR_API skr_status skr_document_begin_edits(skr_context *context, skr_document *document);
SKR_API skr_status skr_document_end_edits(skr_context *context, skr_document *document);

// Undoes the edits since skr_document_begin_edits(), if they have not been ended.
SKR_API void skr_document_cancel_edits(skr_document *document);

// ---- Writing

// Whether any edit has taken effect since the document was loaded.
SKR_API bool skr_document_is_edited(const skr_document *document);

// The document as SVG text, with a zero byte past its size. It keeps all elements, attributes,
// text, comments and processing instructions, an editor's own too. It is UTF-8 and is indented
// anew. It has no XML declaration and no DOCTYPE: entities are written as what they stand for, and
// so are includes.
SKR_API skr_status skr_document_write(skr_context *context, skr_document *document,
                                      const char **text, size_t *size);

#endif
