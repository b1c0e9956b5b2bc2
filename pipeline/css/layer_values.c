// The layers of a background or a mask: their images, and how each is placed and repeated.
#include "css/property.h"

// In the order of the members of skr_image_layers, and of the first longhands of each shorthand.
enum { IMAGE, POSITION, SIZE, REPEAT, PARTS };

static bool read_image(skr_css_reader *r, skr_image_layer *layer) {
  return (layer->link = skr_read_link(r)) || (layer->gradient = skr_read_gradient(r)) ||
         skr_read_word(r, "none");
}

static bool read_position(skr_css_reader *r, skr_image_layer *layer) {
  return skr_read_position(r, layer->position);
}

static bool read_size(skr_css_reader *r, skr_image_layer *layer) {
  const int fit = skr_read_keyword(r, "? cover contain");
  layer->fit = (uint8_t)SKR_MAX(fit, 0);
  int count = 0;
  while (fit < 0 && count < 2 &&
         (skr_read_word(r, "auto") || skr_read_length(r, SKR_NOT_NEGATIVE, &layer->size[count])))
    count++;
  return fit >= 0 || count > 0;
}

static bool read_repeat(skr_css_reader *r, skr_image_layer *layer) {
  static const char ways[] = "repeat no-repeat space round";
  const int axis = skr_read_keyword(r, "repeat-x repeat-y");
  if (axis >= 0) {
    layer->repeat[!axis] = SKR_REPEAT_NEVER;
    return true;
  }
  const int across = skr_read_keyword(r, ways);
  if (across < 0)
    return false;
  const int down = skr_read_keyword(r, ways);
  layer->repeat[0] = (uint8_t)across;
  layer->repeat[1] = (uint8_t)(down < 0 ? across : down);
  return true;
}

static bool (*const readers[PARTS])(skr_css_reader *, skr_image_layer *) = {
    read_image, read_position, read_size, read_repeat};

// One layer of a shorthand. Anything besides its image, position, size and repeat goes to `other`:
// a colour, or a mask's mode.
static bool read_layer(skr_css_reader *r, skr_image_layer *layer, skr_setting *other) {
  const char *start = r->at;
  for (unsigned seen = 0; *r->at && *r->at != ',';) {
    int part = IMAGE;
    while (part < PARTS && (part == SIZE || seen >> part & 1 || !readers[part](r, layer)))
      part++;
    seen |= 1U << part;
    if (part == POSITION && skr_read_char(r, '/') && !read_size(r, layer))
      return false;
    if (part == PARTS && !skr_read_setting(r, other) &&
        !skr_read_word(r, "scroll|fixed|local|add|no-clip|" SKR_REFERENCE_BOXES))
      return false;
  }
  return r->at != start;
}

// Reads one part of each layer, or with `other` all of them. NULL if the list is invalid.
static const skr_image_layer *read_list(skr_css_reader *r, int part, skr_setting *other) {
  static const skr_image_layer initial = SKR_IMAGE_LAYER_INIT;
  skr_image_layer layers[SKR_MAX_IMAGE_LAYERS];
  size_t count = 0;
  do {
    if (count == SKR_MAX_IMAGE_LAYERS)
      return NULL;
    skr_image_layer *layer = memcpy(&layers[count++], &initial, sizeof initial);
    if (other ? !read_layer(r, layer, other) : !readers[part](r, layer))
      return NULL;
  } while (skr_read_char(r, ','));
  return skr_css_intern_list(r->styler, layers, count, sizeof *layers);
}

// So that "none" equals the initial value.
static const skr_image_layer *unless_empty(const skr_image_layer *images) {
  return images->link || images->gradient || images->next ? images : NULL;
}

// The property's word names the part.
bool skr_value_layers(skr_css_reader *r, const skr_property *property, skr_value *value) {
  const int part = skr_parse_keyword(property->words, "image position size repeat", IMAGE);
  const skr_image_layer *layers = read_list(r, part, NULL);
  value->pointer = layers && part == IMAGE ? unless_empty(layers) : layers;
  return layers != NULL;
}

bool skr_expand_layers(skr_css_reader *r, const skr_property *shorthand, skr_settings *settings) {
  (void)shorthand;
  const skr_image_layer *layers = read_list(r, IMAGE, &settings->items[PARTS]);
  for (int part = IMAGE; layers && part < PARTS; part++) {
    settings->items[part].value.pointer = part == IMAGE ? unless_empty(layers) : layers;
    settings->items[part].given = true;
  }
  return layers != NULL;
}
