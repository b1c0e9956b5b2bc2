// Reads a path's pages back as whole subpaths in double.
#include "geometry/segment.h"

skr_walk skr_walk_path(const skr_path *path) {
  static const uint8_t stop = VERB_STOP;
  const uint8_t *first = path->page_count ? path->pages->verbs : &stop;
  return (skr_walk){.path = path, .verb = path->precise ? path->precise_verbs : first};
}

// A weight or a direction, which is not relative to the origin.
static inline skr_point take_vector(skr_walk *walk) {
  if (walk->path->precise)
    return walk->path->precise[walk->point++];
  const page_point point = walk->path->pages[walk->page].points[walk->point++];
  return (skr_point){point.x, point.y};
}

static inline skr_point take_point(skr_walk *walk) {
  const skr_point point = take_vector(walk);
  return walk->path->precise ? point : skr_add(point, walk->path->origin);
}

// The next verb. Where a subpath goes on in the next page, this skips the PAUSE, and the RESUME
// with its two points. So a PAUSE or RESUME that it does return is an end of a closed subpath.
static inline int take_verb(skr_walk *walk) {
  const skr_path *path = walk->path;
  const bool last_in_page =
      walk->verb[0] == VERB_STOP || (walk->verb[0] == VERB_PAUSE && walk->verb[1] == VERB_STOP);
  if (last_in_page && !path->precise && walk->page + 1 < path->page_count) {
    const bool continued = path->continued[walk->page + 1];
    if (continued || walk->verb[0] == VERB_STOP) {
      walk->verb = path->pages[++walk->page].verbs + continued;
      walk->point = continued ? 2 : 0;
    }
  }
  return *walk->verb == VERB_STOP ? VERB_STOP : *walk->verb++;
}

bool skr_walk_next(skr_walk *walk, skr_segment *step) {
  const int verb = take_verb(walk);
  *step = (skr_segment){.verb = verb, .last = 1, .p = {walk->at, walk->start}, .weight = 1};
  switch (verb) {
  case VERB_STOP:
    return false;
  case VERB_BEGIN:
  case VERB_RESUME:
    walk->point += verb == VERB_RESUME;
    step->verb = VERB_BEGIN;
    step->p[0] = step->p[1] = walk->start = walk->at = take_point(walk);
    break;
  case VERB_END:
    walk->point++;
    break;
  case VERB_PAUSE:
  case VERB_LOOP:
    step->verb = VERB_LOOP;
    break;
  case VERB_DOT:
    step->p[1] = take_vector(walk);
    break;
  default:
    if (verb == VERB_CONIC)
      step->weight = take_vector(walk).x;
    step->last = verb == VERB_CONIC ? 2 : (int)skr_verb_points(verb);
    for (int i = 1; i <= step->last; i++)
      step->p[i] = take_point(walk);
    walk->at = step->p[step->last];
  }
  return true;
}

void skr_path_read(const skr_path *path, skr_path_callback callback, void *user) {
  static const skr_path_verb verbs[] = {[VERB_LINE] = SKR_PATH_LINE,
                                        [VERB_QUAD] = SKR_PATH_QUAD,
                                        [VERB_CONIC] = SKR_PATH_CONIC,
                                        [VERB_CUBIC] = SKR_PATH_CUBIC};
  skr_segment step;
  for (skr_walk walk = skr_walk_path(path); skr_walk_next(&walk, &step);) {
    skr_path_step own = {.from = step.p[0], .to = step.p[0], .weight = step.weight};
    if (skr_is_segment(step.verb)) {
      own.verb = verbs[step.verb];
      own.to = step.p[step.last];
      for (int i = 1; i < step.last; i++)
        own.controls[i - 1] = step.p[i];
    } else if (step.verb != VERB_END) {
      own.verb = step.verb == VERB_BEGIN ? SKR_PATH_MOVE : SKR_PATH_CLOSE;
    } else {
      continue;
    }
    callback(user, &own);
  }
}
