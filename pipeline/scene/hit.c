// Hit tests: finds the elements whose shapes meet a box, from the top down.
//
// Boxes pick the candidates, and only those are tested exactly. A shape counts wherever its clips
// let it show, whatever its paint, and whatever the opacity, masks and filters around it.
#include "geometry/hit.h"
#include "scene/finder.h"

// The clock is read once in this many candidates.
enum { CANDIDATES_PER_CLOCK_CHECK = 1024 };

typedef struct hit_test {
  skr_node_finder finder;
  SKR_ARRAY(uint32_t) candidates; // a stack, with those of each open level
  uint64_t candidate_count;       // so far
  uint32_t depth;
} hit_test;

// Where the search is.
typedef struct hit_scope {
  skr_rect box; // what the clips so far leave of the box
  bool in_fragment;
  uint32_t element;          // of the instance around the nodes, which stands for them; or 0
  skr_hit_callback callback; // NULL stops at the first hit
  void *user;
} hit_scope;

static skr_status test_nodes(hit_test *test, skr_nodes nodes, hit_scope scope, bool *stopped);

static skr_status test_shape(hit_test *test, const skr_node_info *node, const hit_scope *scope,
                             bool *stopped) {
  const skr_shape shape = {
      .path = node->path, .transform = node->transform, .stroke = node->stroke};
  bool meets = skr_rect_contains(scope->box, node->box);
  if (!meets)
    SKR_TRY(skr_shape_meets(test->finder.env, &shape, node->rule, scope->box, &meets));
  const uint32_t element = scope->element ? scope->element : node->element;
  *stopped = meets && (!scope->callback || !scope->callback(scope->user, element));
  return SKR_OK;
}

// The box is cut to the clip's. That is exact for a point, and for a clip that is an upright
// rectangle. Otherwise a shape and its clip may each meet the box in a different place.
static skr_status test_node(hit_test *test, skr_nodes nodes, hit_scope scope, bool *stopped) {
  const skr_scene_node *own = &nodes.picture->nodes.items[nodes.first];
  skr_node_info node;
  skr_nodes_next(&nodes, &node);
  if (node.path)
    return test_shape(test, &node, &scope, stopped);
  if (node.clip.picture) {
    bool shows = false;
    SKR_TRY(
        test_nodes(test, node.clip, (hit_scope){.box = scope.box, .in_fragment = true}, &shows));
    if (!shows)
      return SKR_OK;
    const skr_rect clip = skr_node_box(skr_fragment_node(node.clip.picture, node.clip.first));
    scope.box = skr_rect_intersect(scope.box, skr_map_rect(node.clip.transform, clip));
  }
  if (node.kind == SKR_NODE_INSTANCE && !(own->flags & SKR_NODE_SPLICE)) {
    scope.in_fragment = !own->instance.picture_number;
    scope.element = scope.element ? scope.element : node.element;
  }
  return test_nodes(test, node.children, scope, stopped);
}

// Instances can multiply a small picture without bound.
static skr_status push_candidate(hit_test *test, uint32_t index) {
  skr_env *env = test->finder.env;
  if (++test->candidate_count % CANDIDATES_PER_CLOCK_CHECK == 0) {
    SKR_TRY(skr_check_limit(env, SKR_LIMIT_INSTANCES, test->candidate_count / 4));
    SKR_TRY(skr_check_clock(env));
  }
  return skr_array_push(env, &test->candidates, index);
}

static skr_status test_nodes(hit_test *test, skr_nodes nodes, hit_scope scope, bool *stopped) {
  const size_t base = test->candidates.count;
  SKR_TRY(
      skr_check_limit(test->finder.env, SKR_LIMIT_DEPTH, ++test->depth / SKR_LEVELS_PER_NESTING));
  for (;;) {
    SKR_TRY(skr_find_next_node(&test->finder, &nodes, scope.in_fragment));
    if (nodes.first >= nodes.end)
      break;
    SKR_TRY(push_candidate(test, nodes.first));
    nodes.first = skr_node_after(&nodes.picture->nodes.items[nodes.first], nodes.first);
  }
  while (!*stopped && test->candidates.count > base) {
    nodes.first = test->candidates.items[--test->candidates.count];
    SKR_TRY(test_node(test, nodes, scope, stopped));
  }
  test->candidates.count = base;
  test->depth--;
  return SKR_OK;
}

skr_status skr_picture_hit_test(skr_context *context, const skr_picture *picture, skr_rect box,
                                skr_hit_callback callback, void *user) {
  skr_env *env = skr_env_of(context);
  if (!picture || !callback || !(box.x0 <= box.x1 && box.y0 <= box.y1))
    return skr_fail(env, SKR_ERROR_ARGUMENT,
                    "a hit test needs a picture, a callback, and a box whose sides are in order");
  box = skr_rect_intersect(box, (skr_rect){-1e38, -1e38, 1e38, 1e38}); // as far as nodes reach
  hit_test test = {.finder = {.env = env, .boxes = &box, .box_count = 1}};
  const skr_status status =
      test_nodes(&test, skr_picture_nodes(picture),
                 (hit_scope){.box = box, .callback = callback, .user = user}, &(bool){false});
  skr_free(test.finder.found.items);
  skr_free(test.candidates.items);
  return status;
}
