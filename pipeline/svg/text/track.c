// The paths of textPath elements, each measured once, and the frames along them.
#include "svg/text/layout.h"

void skr_free_tracks(skr_track *last) {
  for (; last; last = last->previous)
    skr_measure_free(&last->measure);
}

static skr_status measure_path(skr_svg *svg, skr_track *track, const skr_path *path,
                               const skr_affine *transform) {
  track->unit = 1;
  track->previous = svg->text->last_track;
  svg->text->last_track = track;
  return path ? skr_measure_init(svg->env, &track->measure, path, transform) : SKR_OK;
}

static skr_status measure_data(skr_svg *svg, const skr_node *text_path, skr_track *track) {
  skr_path *path;
  SKR_TRY(skr_svg_parse_path(svg, text_path, skr_svg_get(svg, text_path, SKR_ATTR_PATH), &path));
  const skr_status status = measure_path(svg, track, path, NULL);
  skr_path_release(path);
  return status;
}

// The shape's own transform counts, and those of its ancestors do not.
static skr_status measure_shape(skr_svg *svg, const skr_node *shape, skr_track *track) {
  skr_item item;
  const skr_path *path;
  SKR_TRY(skr_svg_item_in_place(svg, shape, &item));
  SKR_TRY(skr_svg_outline(svg, &item, &path));
  skr_rect box = {0, 0, item.scope.width, item.scope.height};
  if (path && item.style->geometry->transform_box != SKR_BOX_VIEW)
    skr_path_bounds(path, NULL, NULL, &box);
  skr_affine transform;
  skr_element_transform(&svg->dom, shape, item.style, SKR_ATTR_TRANSFORM, box, &transform);
  SKR_TRY(measure_path(svg, track, skr_affine_usable(transform) ? path : NULL, &transform));
  double stated = 0;
  if (skr_parse_number(skr_svg_get(svg, shape, SKR_ATTR_PATH_LENGTH), &stated) && stated > 0)
    track->unit = track->measure.length / stated;
  return SKR_OK;
}

// Leaves `*found` alone unless the element has a path of some length.
static skr_status track_of(skr_svg *svg, const skr_node *node, const skr_track **found) {
  void **slot = skr_table_pointer(svg->env, &svg->text->tracks, &svg->text->typesetter->arena,
                                  &node->index, sizeof node->index);
  if (!slot)
    return skr_memory_failure(svg->env);
  skr_track *track = *slot;
  if (!track) {
    *slot = track = skr_typesetter_keep(svg->text->typesetter, 1, sizeof *track);
    if (!track)
      return skr_memory_failure(svg->env);
    SKR_TRY((node->tag == SKR_TAG_TEXT_PATH ? measure_data : measure_shape)(svg, node, track));
  }
  if (track->measure.length > 0 && isfinite(track->measure.length))
    *found = track;
  return SKR_OK;
}

skr_status skr_find_track(skr_svg *svg, const skr_item *item, const skr_track **track) {
  const skr_node *shape = skr_tree_follow(svg->tree, skr_svg_href(svg, item->node));
  *track = NULL;
  if (skr_svg_get(svg, item->node, SKR_ATTR_PATH))
    SKR_TRY(track_of(svg, item->node, track));
  if (!*track && shape && shape->tag != SKR_TAG_TEXT_PATH)
    SKR_TRY(track_of(svg, shape, track));
  if (!*track)
    skr_tree_warn(svg->tree, item->node, "<textPath> has no path to follow, and is not drawn");
  return SKR_OK;
}

skr_course skr_find_course(skr_svg *svg, const skr_span *span) {
  const skr_node *node = span->item.node;
  skr_length offset = {0};
  skr_element_length(&svg->dom, node, span->item.style, SKR_ATTR_START_OFFSET, &offset);
  offset.pixels *= span->track->unit;
  return (skr_course){span->track, skr_length_resolve(offset, span->track->measure.length),
                      skr_parse_keyword(skr_svg_get(svg, node, SKR_ATTR_SIDE), "left right", 0) ==
                          1};
}

bool skr_course_frame(const skr_course *course, double distance, skr_affine *frame) {
  const skr_measure *measure = &course->track->measure;
  const double wanted = course->start + distance, within = skr_clamp(wanted, 0, measure->length);
  const double sign = course->backwards ? -1 : 1;
  skr_point point, tangent;
  skr_measure_at(measure, course->backwards ? measure->length - within : within, &point, &tangent);
  *frame = (skr_affine){sign * tangent.x, sign * tangent.y, -sign * tangent.y,
                        sign * tangent.x, point.x,          point.y};
  return wanted == within;
}
