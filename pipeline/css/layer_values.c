// The layers of a background or a mask: their images, and how each is placed and repeated.
#include "css/property.h"

// In the order of the first longhands of each shorthand. The last two are a mask's alone, but for
// background-blend-mode.
enum { IMAGE, X, Y, SIZE, REPEAT, ORIGIN, CLIP, COMPOSITE, MODE, BLEND, POSITION, PARTS };

#define BOXES                                                                                      \
  "? border-box|border padding-box|padding content-box|content fill-box stroke-box view-box"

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

// Along one axis: a length, a keyword, or an edge with a length from it.
static bool read_coordinate(skr_css_reader *r, const char *keywords, skr_length *coordinate) {
  enum { START, CENTER, END };
  const int word = skr_read_keyword(r, keywords);
  skr_length offset = {0};
  if (word != CENTER && !skr_read_length(r, 0, &offset) && word < 0)
    return false;
  *coordinate = offset;
  if (word > START) {
    *coordinate = SKR_PERCENT(50.0F * (float)word - offset.percent);
    coordinate->pixels = -offset.pixels;
  }
  return true;
}

static bool read_x(skr_css_reader *r, skr_image_layer *layer) {
  return read_coordinate(r, "left center right", &layer->position[0]);
}

static bool read_y(skr_css_reader *r, skr_image_layer *layer) {
  return read_coordinate(r, "top center bottom", &layer->position[1]);
}

static bool read_one_of(skr_css_reader *r, const char *keywords, uint8_t *member) {
  const int word = skr_read_keyword(r, keywords);
  if (word >= 0)
    *member = (uint8_t)word;
  return word >= 0;
}

static bool read_origin(skr_css_reader *r, skr_image_layer *layer) {
  return read_one_of(r, BOXES, &layer->origin);
}

static bool read_clip(skr_css_reader *r, skr_image_layer *layer) {
  return read_one_of(r, BOXES " no-clip text", &layer->clip);
}

// The synonyms are those of -webkit-mask-composite.
static bool read_composite(skr_css_reader *r, skr_image_layer *layer) {
  return read_one_of(r,
                     "add|source-over|destination-over subtract|source-out "
                     "intersect|source-in|destination-in exclude|xor destination-out",
                     &layer->composite);
}

static bool read_mode(skr_css_reader *r, skr_image_layer *layer) {
  return read_one_of(r, "match-source luminance alpha", &layer->mode);
}

static bool read_blend(skr_css_reader *r, skr_image_layer *layer) {
  return read_one_of(r, SKR_BLEND_MODES, &layer->composite);
}

static bool (*const readers[PARTS])(skr_css_reader *,
                                    skr_image_layer *) = {[IMAGE] = read_image,
                                                          [X] = read_x,
                                                          [Y] = read_y,
                                                          [SIZE] = read_size,
                                                          [REPEAT] = read_repeat,
                                                          [ORIGIN] = read_origin,
                                                          [CLIP] = read_clip,
                                                          [COMPOSITE] = read_composite,
                                                          [MODE] = read_mode,
                                                          [BLEND] = read_blend,
                                                          [POSITION] = read_position};

// One layer of a shorthand, whose parts come in any order. One box alone is both the origin and the
// clip. `color` is NULL in a mask.
static bool read_layer(skr_css_reader *r, skr_image_layer *layer, skr_setting *color) {
  static const uint8_t parts[] = {IMAGE, POSITION, REPEAT, ORIGIN, CLIP, COMPOSITE, MODE};
  const size_t count = SKR_COUNT_OF(parts) - (color ? 2 : 0);
  const char *start = r->at;
  for (unsigned seen = 0; *r->at && *r->at != ',';) {
    size_t i = 0;
    while (i < count && (seen >> i & 1 || !readers[parts[i]](r, layer)))
      i++;
    seen |= 1U << i;
    if (i == count &&
        !(color && (skr_read_setting(r, color) || skr_read_word(r, "scroll|fixed|local"))))
      return false;
    if (i < count && parts[i] == POSITION && skr_read_char(r, '/') && !read_size(r, layer))
      return false;
  }
  layer->clip = layer->clip ? layer->clip : layer->origin;
  return r->at != start;
}

// Reads one part of each layer, or with PARTS all of them. NULL if the list is invalid.
static const skr_image_layer *read_list(skr_css_reader *r, int part, skr_setting *color) {
  static const skr_image_layer initial = SKR_IMAGE_LAYER_INIT;
  skr_image_layer layers[SKR_MAX_IMAGE_LAYERS];
  size_t count = 0;
  do {
    if (count == SKR_MAX_IMAGE_LAYERS)
      return NULL;
    skr_image_layer *layer = memcpy(&layers[count++], &initial, sizeof initial);
    if (part == PARTS ? !read_layer(r, layer, color) : !readers[part](r, layer))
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
  const int part = skr_parse_keyword(
      property->words, "image x y size repeat origin clip composite mode blend", IMAGE);
  const skr_image_layer *layers = read_list(r, part, NULL);
  value->pointer = layers && part == IMAGE ? unless_empty(layers) : layers;
  return layers != NULL;
}

// Gives one list to the first `count` longhands, each of which reads only its own members.
static bool share_list(const skr_image_layer *layers, skr_settings *settings, size_t count) {
  for (size_t i = 0; i < count; i++) {
    settings->items[i].value.pointer = layers;
    settings->items[i].given = true;
  }
  return layers != NULL;
}

bool skr_expand_positions(skr_css_reader *r, const skr_property *shorthand,
                          skr_settings *settings) {
  (void)shorthand;
  return share_list(read_list(r, POSITION, NULL), settings, settings->count);
}

// A background's last longhand is its colour.
bool skr_expand_layers(skr_css_reader *r, const skr_property *shorthand, skr_settings *settings) {
  (void)shorthand;
  skr_setting *last = &settings->items[settings->count - 1];
  const bool has_color = last->property->read != skr_value_layers;
  const skr_image_layer *layers = read_list(r, PARTS, has_color ? last : NULL);
  if (!share_list(layers, settings, settings->count - has_color))
    return false;
  settings->items[IMAGE].value.pointer = unless_empty(layers);
  return true;
}
