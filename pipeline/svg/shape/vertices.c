// Finds a shape's vertices, and the direction of the path at each, for its markers.
//
// Vertices follow the commands as they are written, so an arc has only its two ends, however many
// curves it is drawn with. The direction at a vertex is halfway between the one in which the path
// arrives and the one in which it leaves. So a vertex is added with the first, and corrected when
// the next segment gives the second.
#include "svg/shape/shape.h"

#include "geometry/segment.h"

typedef struct tracer {
  skr_svg *svg;
  skr_vertices *vertices;
  size_t first;        // the vertex that began the subpath
  skr_point first_out; // the direction in which the path leaves that vertex
  skr_point in;        // the direction in which it reaches the last one; zero after a move
} tracer;

static bool is_zero(skr_point v) {
  return v.x == 0 && v.y == 0;
}

static double degrees_of(skr_point v) {
  return atan2(v.y, v.x) * (180 / SKR_PI);
}

// The angle halfway between two directions. A path that doubles back counts as turning left, as in
// Chromium.
static double bisect(skr_point in, skr_point out) {
  const double cross = skr_cross(in, out), dot = skr_dot(in, out);
  const double turn = cross == 0 && dot < 0 ? -180 : degrees_of((skr_point){dot, cross});
  return degrees_of(in) + turn / 2;
}

static skr_point last_point(const tracer *t) {
  return t->vertices->items[t->vertices->count - 1].at;
}

static skr_status begin_subpath(tracer *t, skr_point at) {
  t->first = t->vertices->count;
  t->in = t->first_out = (skr_point){0, 0};
  return skr_array_push(t->svg->env, t->vertices, (skr_vertex){.at = at});
}

// Adds a segment that starts in the direction `out`, and reaches `to` in the direction `in`. One
// with no length keeps the direction of the segment before it. If there is none, the first segment
// with a length gives its direction to all vertices before it.
static skr_status add_segment(tracer *t, skr_point out, skr_point in, skr_point to) {
  const size_t last = t->vertices->count - 1;
  if (is_zero(out))
    out = in = t->in;
  if (!is_zero(t->in)) {
    t->vertices->items[last].degrees = bisect(t->in, out);
  } else if (!is_zero(out)) {
    for (size_t i = t->first; i <= last; i++)
      t->vertices->items[i].degrees = degrees_of(out);
    t->first_out = out;
  }
  t->in = in;
  return skr_array_push(t->svg->env, t->vertices,
                        (skr_vertex){.at = to, .degrees = degrees_of(in)});
}

// At each end, a curve points to the nearest of its other points that differs from that end.
static skr_status add_curve(tracer *t, skr_point control1, skr_point control2, skr_point to) {
  const skr_point from = last_point(t);
  const skr_point ahead = !skr_same_point(control1, from)   ? control1
                          : !skr_same_point(control2, from) ? control2
                                                            : to;
  const skr_point behind = !skr_same_point(control2, to)   ? control2
                           : !skr_same_point(control1, to) ? control1
                                                           : from;
  return add_segment(t, skr_subtract(ahead, from), skr_subtract(to, behind), to);
}

static skr_status add_line(tracer *t, skr_point to) {
  return add_curve(t, to, to, to);
}

// Both ends of a closed subpath point halfway between its last direction and its first.
static void join_ends(tracer *t) {
  skr_vertex *items = t->vertices->items;
  items[t->first].degrees = items[t->vertices->count - 1].degrees = bisect(t->in, t->first_out);
}

static skr_status close_subpath(tracer *t) {
  SKR_TRY(add_line(t, t->vertices->items[t->first].at));
  join_ends(t);
  return SKR_OK;
}

// The arc is built as a path of its own, whose first and last tangents are the arc's.
static skr_status add_arc(tracer *t, const skr_node *origin, const skr_command *arc) {
  const skr_point from = last_point(t);
  skr_path *path = NULL;
  skr_path_builder_move_to(t->svg->builder, from.x, from.y);
  skr_build_command(t->svg->builder, arc);
  SKR_TRY(skr_svg_finish_path(t->svg, origin, &path));
  skr_point out = {0, 0}, in = {0, 0};
  skr_segment step;
  for (skr_walk walk = path ? skr_walk_path(path) : (skr_walk){0};
       path && skr_walk_next(&walk, &step);) {
    if (!skr_is_segment(step.verb))
      continue;
    out = is_zero(out) ? skr_segment_tangent(&step, 0) : out;
    in = skr_segment_tangent(&step, 1);
  }
  skr_path_release(path);
  return add_segment(t, out, in, arc->to);
}

static skr_status trace_commands(tracer *t, const skr_node *node, skr_path_reader reader) {
  for (skr_command command = {0}; skr_path_reader_next(&reader, &command);) {
    SKR_TRY(skr_svg_charge(t->svg, 0)); // for the time limit
    if (command.kind == SKR_COMMAND_MOVE)
      SKR_TRY(begin_subpath(t, command.to));
    else if (command.kind == SKR_COMMAND_LINE)
      SKR_TRY(add_line(t, command.to));
    else if (command.kind == SKR_COMMAND_ARC)
      SKR_TRY(add_arc(t, node, &command));
    else if (command.kind == SKR_COMMAND_CLOSE)
      SKR_TRY(close_subpath(t));
    else
      SKR_TRY(add_curve(t, command.controls[0], command.controls[1], command.to));
  }
  return node->tag == SKR_TAG_POLYGON && t->vertices->count ? close_subpath(t) : SKR_OK;
}

// The path of a line, a rectangle or an ellipse has a segment for each command that defines it.
static skr_status trace_path(tracer *t, const skr_path *path) {
  skr_segment step;
  for (skr_walk walk = skr_walk_path(path); skr_walk_next(&walk, &step);) {
    if (step.verb == VERB_BEGIN)
      SKR_TRY(begin_subpath(t, step.p[0]));
    else if (step.verb == VERB_LOOP)
      join_ends(t);
    else if (step.verb == VERB_DOT)
      SKR_TRY(add_line(t, step.p[0]));
    else if (skr_is_segment(step.verb))
      SKR_TRY(add_curve(t, step.p[1], step.p[step.last - 1], step.p[step.last]));
  }
  return SKR_OK;
}

skr_status skr_svg_find_vertices(skr_svg *svg, const skr_item *item, const skr_path *path,
                                 skr_vertices *vertices) {
  tracer t = {.svg = svg, .vertices = vertices};
  skr_path_reader reader;
  return skr_shape_reader(svg, item, &reader) ? trace_commands(&t, item->node, reader)
                                              : trace_path(&t, path);
}
