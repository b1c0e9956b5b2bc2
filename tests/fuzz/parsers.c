// The targets that run one parser each.
#include "targets.h"

#include "platforms/config.h"
#include "support/tree_text.h"
#include "svg/resource/data_uri.h"
#include "svg/shape/path_data.h"
#include "svg/style/geometry.h"
#include "xml/xinclude.h"

#include <skrender/color.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct fuzz_input {
  const char *text;
  size_t size;
} fuzz_input;

// The file "gone" is missing, and any other is the input from its first line break on.
static skr_status load_include(skr_env *env, const void *user, const char *url, void **block,
                               size_t *size, const char **fault) {
  const fuzz_input *input = user;
  const char *rest = memchr(input->text, '\n', input->size);
  *fault = !rest || strcmp(url, "gone") == 0 ? "is missing" : NULL;
  if (*fault)
    return SKR_OK;
  *size = input->size - (size_t)(rest - input->text);
  *block = skr_duplicate(env, rest, *size);
  return *block ? SKR_OK : skr_memory_failure(env);
}

// The first line is a document that can include the others.
static void check_includes(skr_context *context, fuzz_input input) {
  skr_env *env = skr_env_of(context);
  const size_t size = strcspn(input.text, "\n");
  const skr_xml_loader loader = {.user = &input, .load = load_include};
  void *block = skr_duplicate(env, input.text, size);
  skr_tree *tree = NULL;
  if (block && fuzz_accepted(context, skr_tree_read(env, block, size,
                                                    &(skr_tree_options){.loader = &loader}, &tree)))
    REQUIRE(tree->root->tag == SKR_TAG_SVG);
  skr_tree_destroy(tree);
}

// Whatever the quick reader accepts, expat must read alike.
void fuzz_tree(skr_context *context, const char *text, size_t size) {
  skr_env *env = skr_env_of(context);
  skr_tree *tree = NULL;
  skr_position where;
  if (fuzz_accepted(context, parse_copy(env, text, size, &where, &tree))) {
    REQUIRE(tree->root->tag == SKR_TAG_SVG);
    for (const skr_node *node = tree->root; node; node = skr_node_following(node, tree->root)) {
      REQUIRE(node->index < tree->node_count);
      for (uint32_t i = 0; i < node->attribute_count; i++)
        REQUIRE(strlen(node->attributes[i].value) == node->attributes[i].length);
    }
  }
  skr_tree_destroy(tree);
  check_includes(context, (fuzz_input){text, size});
  char *quick = tree_text_by_reader(env, text, size, true, size % 2 ? size % 97 : 0);
  char *slow = quick ? tree_text_by_reader(env, text, size, false, 0) : NULL;
  REQUIRE(!quick || (slow && strcmp(quick, slow) == 0));
  free(quick);
  free(slow);
}

// ---- CSS

static bool is_fraction(float value) {
  return value >= 0 && value <= 1;
}

static bool is_color(skr_color c) {
  return is_fraction(c.r) && is_fraction(c.g) && is_fraction(c.b) && is_fraction(c.a);
}

static void check_style(const skr_dom *dom, const skr_node *element, const skr_style *style) {
  REQUIRE(is_color(style->fill.color) && is_color(style->stroke.color) && is_color(style->color));
  REQUIRE(is_fraction(style->opacity) && is_fraction(style->effects->stop_opacity));
  REQUIRE(isfinite(style->text->font_size) && style->text->font_size >= 0);
  REQUIRE(style->text->weight >= 1 && style->text->weight <= 1000);
  const double width = skr_length_resolve(style->line->width, 100);
  REQUIRE(isfinite(width) && width >= 0);
  for (size_t i = 0; i < style->line->dashes.count; i++)
    REQUIRE(skr_length_resolve(style->line->dashes.items[i], 100) >= 0);
  skr_length x = {0};
  skr_element_length(dom, element, style, SKR_ATTR_X, &x);
  REQUIRE(isfinite(skr_length_resolve(x, 100)));
  skr_affine transform;
  skr_element_transform(dom, element, style, SKR_ATTR_TRANSFORM, (skr_rect){0, 0, 9, 9},
                        &transform);
}

static skr_status check_subtree(const skr_dom *dom, const skr_node *element,
                                const skr_style *style) {
  SKR_TRY(skr_styler_compute(dom->styler, style, element, NULL, &style));
  check_style(dom, element, style);
  for (const skr_node *n = skr_dom_first_child(element); n; n = skr_dom_next_sibling(n))
    SKR_TRY(check_subtree(dom, n, style));
  return SKR_OK;
}

// Every sheet that is imported is the input again.
static skr_status load_again(void *user, const skr_node *origin, const char *url, void **bytes,
                             size_t *size) {
  const skr_tree *tree = user;
  const skr_attribute *sheet = skr_node_text(tree->sheets.items[0]->first_child);
  (void)origin, (void)url;
  *size = sheet->length;
  *bytes = skr_duplicate(tree->env, sheet->value, *size);
  return *bytes ? SKR_OK : skr_memory_failure(tree->env);
}

// The input is a sheet, a style attribute, and the value of several other attributes.
void fuzz_css(skr_context *context, const char *text, size_t size) {
  char *escaped = malloc(5 * size + 1), *end = escaped, *xml = NULL;
  REQUIRE(escaped);
  for (const char *at = text; *at; at++)
    if (strchr("<&\"]", *at))
      end += sprintf(end, "&#%d;", *at);
    else
      *end++ = *at;
  *end = 0;
  const char *e = escaped;
  const int length = asprintf(
      &xml,
      "<svg id='r' viewBox='0 0 90 60'><style> %s</style><g class='a b' lang='en'>"
      "<rect id='s' x='1' data-k='v w'/><a href='#s' class='a'><text>t</text></a><rect/></g>"
      "<g style=\"%s\"><rect x=\"%s\" transform=\"%s\" fill=\"%s\"/></g><foreignObject>"
      "<div dir='auto'><p/><font size=\"%s\"/></div></foreignObject></svg>",
      e, e, e, e, e, e);
  REQUIRE(length > 0);
  skr_dom dom = {0};
  skr_status status = parse_copy(skr_env_of(context), xml, (size_t)length, NULL, &dom.tree);
  if (status == SKR_OK)
    status =
        skr_dom_create_styler(&dom, &(skr_styler_options){.user = dom.tree, .load = load_again});
  if (status == SKR_OK)
    status = check_subtree(&dom, dom.tree->root, NULL);
  fuzz_accepted(context, status);
  skr_overlay_free(&dom.overlay);
  skr_styler_destroy(dom.styler);
  skr_tree_destroy(dom.tree);
  free(xml);
  free(escaped);
}

// A colour that is written out again must read back the same.
void fuzz_color(skr_context *context, const char *text, size_t size) {
  (void)size;
  skr_color color, again;
  if (!fuzz_accepted(context, skr_color_parse(context, text, &color)))
    return;
  REQUIRE(is_color(color));
  char plain[100];
  snprintf(plain, sizeof plain, "color(srgb %.9g %.9g %.9g / %.9g)", color.r, color.g, color.b,
           color.a);
  REQUIRE(skr_color_parse(context, plain, &again) == SKR_OK);
  REQUIRE(again.r == color.r && again.g == color.g && again.b == color.b && again.a == color.a);
}

// ---- The others

void fuzz_path(skr_context *context, const char *text, size_t size) {
  skr_path_builder *builder = NULL;
  REQUIRE(skr_path_builder_create(context, &builder) == SKR_OK);
  skr_path_reader reader = *text == 'P' ? skr_read_points(text + 1) : skr_read_path_data(text);
  skr_build_commands(builder, &reader);
  REQUIRE(reader.next >= text && reader.next <= text + size);
  skr_path *path = NULL;
  if (skr_path_builder_finish(builder, &path) == SKR_OK) {
    skr_rect box;
    if (skr_path_bounds(path, NULL, NULL, &box))
      REQUIRE(box.x0 <= box.x1 && box.y0 <= box.y1 && isfinite(box.x1 - box.x0 + box.y1 - box.y0));
    REQUIRE(skr_path_length(path) >= 0);
  }
  skr_path_release(path);
  skr_path_builder_destroy(builder);
}

// The input is read as a URI, and then sent through one as a body.
void fuzz_data_uri(skr_context *context, const char *text, size_t size) {
  (void)context;
  size_t decoded = 0;
  if (skr_is_data_uri(text)) {
    uint8_t *exact = malloc(size);
    REQUIRE(exact);
    REQUIRE(!skr_decode_data_uri(text, size, exact, &decoded) || decoded <= size);
    free(exact);
  }
  char *uri = malloc(3 * size + 7);
  uint8_t *body = malloc(3 * size + 7);
  REQUIRE(uri && body);
  size_t length = (size_t)sprintf(uri, "data:,");
  for (size_t i = 0; i < size; i++)
    length += (size_t)sprintf(uri + length, "%%%02x", (unsigned char)text[i]);
  REQUIRE(skr_decode_data_uri(uri, length, body, &decoded));
  REQUIRE(decoded == size && memcmp(body, text, size) == 0);
  free(uri);
  free(body);
}

// A config that is printed must read back the same.
void fuzz_config(skr_context *context, const char *text, size_t size) {
  (void)size;
  skr_env *env = skr_env_of(context);
  skr_config config;
  if (skr_config_parse(env, "input", text, &config) != SKR_OK) {
    REQUIRE(env->message[0]);
    return;
  }
  char first[SKR_CONFIG_TEXT_BYTES], second[SKR_CONFIG_TEXT_BYTES];
  skr_config_print(&config, first);
  REQUIRE(skr_config_parse(env, "input", first, &config) == SKR_OK);
  skr_config_print(&config, second);
  REQUIRE(strcmp(first, second) == 0);
}
