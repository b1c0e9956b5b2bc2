// The layers of a background or a mask: their images, and how each is placed and repeated.
#include "css/property.h"

// In the order of the members of skr_css_tiles, and of the first longhands of each shorthand.
enum { IMAGE, POSITION, SIZE, REPEAT, ASPECTS };

static bool read_image(skr_css_reader *r, skr_css_tile *tile) {
  return (tile->link = skr_read_link(r)) || (tile->gradient = skr_read_gradient(r)) ||
         skr_read_word(r, "none");
}

static bool read_position(skr_css_reader *r, skr_css_tile *tile) {
  return skr_read_position(r, tile->position);
}

static bool read_size(skr_css_reader *r, skr_css_tile *tile) {
  const int fit = skr_read_keyword(r, "? cover contain");
  tile->fit = (uint8_t)SKR_MAX(fit, 0);
  int count = 0;
  while (fit < 0 && count < 2 &&
         (skr_read_word(r, "auto") || skr_read_length(r, SKR_NOT_NEGATIVE, &tile->size[count])))
    count++;
  return fit >= 0 || count > 0;
}

static bool read_repeat(skr_css_reader *r, skr_css_tile *tile) {
  static const char ways[] = "repeat no-repeat space round";
  const int axis = skr_read_keyword(r, "repeat-x repeat-y");
  if (axis >= 0) {
    tile->repeat[!axis] = SKR_REPEAT_NEVER;
    return true;
  }
  const int across = skr_read_keyword(r, ways);
  if (across < 0)
    return false;
  const int down = skr_read_keyword(r, ways);
  tile->repeat[0] = (uint8_t)across;
  tile->repeat[1] = (uint8_t)(down < 0 ? across : down);
  return true;
}

static bool (*const readers[ASPECTS])(skr_css_reader *, skr_css_tile *) = {
    read_image, read_position, read_size, read_repeat};

// One layer of a shorthand. What is no aspect of a tile goes to `other`: a colour, or a mask's
// mode.
static bool read_layer(skr_css_reader *r, skr_css_tile *tile, skr_setting *other) {
  const char *start = r->at;
  for (unsigned seen = 0; *r->at && *r->at != ',';) {
    int aspect = IMAGE;
    while (aspect < ASPECTS && (aspect == SIZE || seen >> aspect & 1 || !readers[aspect](r, tile)))
      aspect++;
    seen |= 1U << aspect;
    if (aspect == POSITION && skr_read_char(r, '/') && !read_size(r, tile))
      return false;
    if (aspect == ASPECTS && !skr_read_setting(r, other) &&
        !skr_read_word(r, "scroll|fixed|local|add|no-clip|" SKR_REFERENCE_BOXES))
      return false;
  }
  return r->at != start;
}

// Reads one aspect of each layer, or with `other` all of them. NULL if the list is invalid.
static const skr_css_tile *read_list(skr_css_reader *r, int aspect, skr_setting *other) {
  static const skr_css_tile initial = SKR_CSS_TILE_INIT;
  skr_css_tile tiles[SKR_MOST_TILES];
  size_t count = 0;
  do {
    if (count == SKR_MOST_TILES)
      return NULL;
    skr_css_tile *tile = memcpy(&tiles[count++], &initial, sizeof initial);
    if (other ? !read_layer(r, tile, other) : !readers[aspect](r, tile))
      return NULL;
  } while (skr_read_char(r, ','));
  return skr_css_intern_list(r->styler, tiles, count, sizeof *tiles);
}

// So that "none" equals the initial value.
static const skr_css_tile *unless_empty(const skr_css_tile *images) {
  return images->link || images->gradient || images->next ? images : NULL;
}

// The property's word names the aspect.
bool skr_value_tiles(skr_css_reader *r, const skr_property *property, skr_value *value) {
  const int aspect = skr_parse_keyword(property->words, "image position size repeat", IMAGE);
  const skr_css_tile *tiles = read_list(r, aspect, NULL);
  value->pointer = tiles && aspect == IMAGE ? unless_empty(tiles) : tiles;
  return tiles != NULL;
}

bool skr_expand_tiles(skr_css_reader *r, const skr_property *shorthand, skr_settings *settings) {
  (void)shorthand;
  const skr_css_tile *tiles = read_list(r, IMAGE, &settings->items[ASPECTS]);
  for (int aspect = IMAGE; tiles && aspect < ASPECTS; aspect++) {
    settings->items[aspect].value.pointer = aspect == IMAGE ? unless_empty(tiles) : tiles;
    settings->items[aspect].given = true;
  }
  return tiles != NULL;
}
