// Interpolates `transform` and `rotate`, as CSS Transforms 2 specifies.
//
// Two lists are matched function by function for as long as their types agree, and each pair is
// interpolated by its arguments. What remains of each list becomes one matrix, and those two are
// interpolated by their parts (decompose.c).
#include "css/animation/decompose.h"
#include "css/animation/engine.h"

// A longer list has its last functions folded into one matrix.
enum { MAX_STEPS = 16 };

// The "primitives" of the specification: translateX() is a translation like any other.
typedef enum step_kind { TRANSLATE, SCALE, ROTATE, SKEW, SKEW_X, SKEW_Y, MATRIX } step_kind;

// A translation or a scale is held as its matrix, which is linear in its arguments.
typedef struct step {
  step_kind kind;
  skr_matrix_3d matrix;
  double axis[3];   // of a rotation, with a length of 1
  double angles[2]; // one of a rotation, and two of a skew
} step;

typedef struct step_list {
  size_t count;
  step steps[MAX_STEPS];
} step_list;

static const skr_matrix_3d identity = {{{1}, {0, 1}, {0, 0, 1}}};

static skr_matrix_3d matrix_of(const step *s) {
  if (s->kind == ROTATE)
    return skr_rotation_3d(s->axis, s->angles[0]);
  if (s->kind < SKEW || s->kind == MATRIX)
    return s->matrix;
  const double across = tan(s->angles[0] * SKR_PI / 180), down = tan(s->angles[1] * SKR_PI / 180);
  return (skr_matrix_3d){{{1, across}, {down, 1}, {0, 0, 1}}};
}

// The product of the steps from `first` on.
static skr_matrix_3d product(const step_list *list, size_t first) {
  skr_matrix_3d whole = identity;
  for (size_t i = first; i < list->count; i++) {
    const skr_matrix_3d next = matrix_of(&list->steps[i]);
    whole = skr_combine_3d(&whole, &next);
  }
  return whole;
}

static void append(step_list *list, step next) {
  if (list->count == MAX_STEPS) {
    const skr_matrix_3d last = matrix_of(&list->steps[--list->count]), inner = matrix_of(&next);
    next = (step){.kind = MATRIX, .matrix = skr_combine_3d(&last, &inner)};
  }
  list->steps[list->count++] = next;
}

// ---- Reading

static step step_of(const skr_transform_function *function) {
  const skr_transform_kind kind = function->kind;
  const double *v = function->numbers;
  if (kind >= SKR_TRANSFORM_SKEW && kind <= SKR_TRANSFORM_SKEW_Y)
    return (step){.kind = (step_kind)(SKEW + (kind - SKR_TRANSFORM_SKEW)),
                  .angles = {kind == SKR_TRANSFORM_SKEW_Y ? 0 : v[0],
                             kind == SKR_TRANSFORM_SKEW_Y ? v[0] : v[1]}};
  if (kind >= SKR_TRANSFORM_ROTATE_X && kind < SKR_TRANSFORM_ROTATE_3D) {
    step turn = {.kind = ROTATE, .angles = {v[0]}};
    turn.axis[kind - SKR_TRANSFORM_ROTATE_X] = 1;
    return turn;
  }
  const double length = sqrt(v[0] * v[0] + v[1] * v[1] + v[2] * v[2]);
  if (kind == SKR_TRANSFORM_ROTATE_3D && length > 0)
    return (step){
        .kind = ROTATE, .axis = {v[0] / length, v[1] / length, v[2] / length}, .angles = {v[3]}};
  return (step){.kind = kind <= SKR_TRANSFORM_TRANSLATE ? TRANSLATE
                        : kind <= SKR_TRANSFORM_SCALE   ? SCALE
                                                        : MATRIX,
                .matrix = function->matrix};
}

// Returns false, with the list empty, if the text is not valid.
static bool read_list(const skr_style_in_progress *style, const skr_property *longhand,
                      const char *text, step_list *list) {
  skr_css_reader r = style->reader;
  if (skr_css_has_variables(text))
    text = skr_css_substitute(r.styler, style->variables, text);
  r.at = skr_skip_blanks(text ? text : "");
  list->count = 0;
  if (!*r.at || !skr_css_charge(r.styler, strlen(r.at)))
    return false;
  if (skr_read_word(&r, "none|initial|unset"))
    return !*r.at;
  const bool is_list = longhand->read == skr_value_transform;
  for (skr_transform_function function; *r.at; append(list, step_of(&function))) {
    if (is_list ? !skr_read_transform_function(&r, &function)
                : list->count > 0 || !skr_read_rotate(&r, &function)) {
      list->count = 0;
      return false;
    }
  }
  return true;
}

// The functions of a transform attribute. They have a syntax of their own, so each is parsed by
// itself, and only a rotation needs more than its matrix.
static void read_attribute(const char *text, step_list *list) {
  skr_affine whole;
  if (!skr_parse_transform(text, &whole))
    return;
  for (const char *end = NULL; (end = strchr(text, ')')); text = skr_skip_separator(end + 1)) {
    char function[256] = "";
    skr_affine m = SKR_IDENTITY;
    text = skr_skip_blanks(text);
    if ((size_t)(end - text) + 2 > sizeof function) {
      list->count = 0;
      m = whole;
      end = strrchr(text, ')');
    } else {
      skr_parse_transform(memcpy(function, text, (size_t)(end - text) + 1), &m);
    }
    step next = {.kind = function[0] == 't'   ? TRANSLATE
                         : function[1] == 'c' ? SCALE
                                              : MATRIX,
                 .matrix = {{{m.a, m.c, 0, m.e}, {m.b, m.d, 0, m.f}, {0, 0, 1}}}};
    const char *argument = strchr(text, '(') + 1;
    if (function[0] == 'r' && m.e == 0 && m.f == 0 &&
        skr_scan_list_number(&argument, &next.angles[0])) {
      next.kind = ROTATE;
      next.axis[2] = 1;
    }
    append(list, next);
  }
}

// From the strongest valid declaration, or else from the attribute.
static void read_underlying(const skr_style_in_progress *style, const skr_property *longhand,
                            step_list *list) {
  skr_styler *styler = style->reader.styler;
  list->count = 0;
  for (size_t i = styler->declarations.count; i-- > 0;) {
    const skr_declaration *declaration = &styler->declarations.items[i];
    if (declaration->property && declaration->property->read == longhand->read &&
        (read_list(style, longhand, declaration->value, list) ||
         skr_css_has_variables(declaration->value)))
      return;
  }
  if (longhand->read == skr_value_transform && !style->is_html)
    read_attribute(skr_dom_animated_attribute(styler->dom, style->element, "transform"), list);
}

// ---- Interpolating

// The step of the same type that changes nothing.
static step neutral_like(const step *other) {
  step neutral = *other;
  neutral.matrix = identity;
  neutral.angles[0] = neutral.angles[1] = 0;
  return neutral;
}

static bool have_same_axis(const step *a, const step *b) {
  return a->axis[0] * b->axis[0] + a->axis[1] * b->axis[1] + a->axis[2] * b->axis[2] > 1 - 1e-9;
}

// Replaces `a` by the identity plus the weighted differences of both from it, which interpolates
// them or, with weights of 1, accumulates them.
static void combine_arguments(step *a, const step *b, skr_weights w) {
  if (a->angles[0] == 0) // a rotation by nothing takes the other's axis
    memcpy(a->axis, b->axis, sizeof a->axis);
  for (int i = 0; i < 2; i++)
    a->angles[i] = w.a * a->angles[i] + w.b * b->angles[i];
  for (size_t row = 0; row < 3; row++)
    for (size_t column = 0; column < SKR_COUNT_OF(identity.rows[0]); column++) {
      const double none = identity.rows[row][column];
      double *entry = &a->matrix.rows[row][column];
      *entry = none + w.a * (*entry - none) + w.b * (b->matrix.rows[row][column] - none);
    }
}

static bool have_like_arguments(const step *a, const step *b) {
  return a->kind == b->kind && a->kind != MATRIX &&
         (a->kind != ROTATE || a->angles[0] == 0 || b->angles[0] == 0 || have_same_axis(a, b));
}

// Returns false if a matrix is singular, in which case the lists flip halfway.
static bool interpolate(const step_list *from, const step_list *to, double share,
                        step_list *result) {
  result->count = 0;
  for (size_t i = 0; i < SKR_MAX(from->count, to->count); i++) {
    step a = i < from->count ? from->steps[i] : neutral_like(&to->steps[i]);
    const step b = i < to->count ? to->steps[i] : neutral_like(&a);
    const bool is_rest = a.kind != b.kind;
    if (have_like_arguments(&a, &b)) {
      combine_arguments(&a, &b, (skr_weights){.a = 1 - share, .b = share});
    } else {
      const skr_matrix_3d first = is_rest ? product(from, i) : matrix_of(&a);
      const skr_matrix_3d second = is_rest ? product(to, i) : matrix_of(&b);
      a.kind = MATRIX;
      if (!skr_interpolate_matrices(&first, &second, share, &a.matrix))
        return false;
    }
    append(result, a);
    if (is_rest)
      break;
  }
  return true;
}

// ---- Animations

static bool can_accumulate(const step_list *a, const step_list *b) {
  for (size_t i = 0; i < a->count && i < b->count; i++)
    if (!have_like_arguments(&a->steps[i], &b->steps[i]))
      return false;
  return true;
}

static void read_keyframe(const skr_style_in_progress *style, const skr_css_animation *animation,
                          const skr_property *longhand, const skr_keyframe *frame,
                          const step_list *underlying, step_list *list) {
  const skr_composite_operation composition = skr_keyframe_composition(animation, frame);
  if (frame->declaration && composition == SKR_COMPOSE_REPLACE) {
    read_list(style, longhand, frame->declaration->value, list);
    return;
  }
  *list = *underlying;
  step_list own;
  if (!frame->declaration || !read_list(style, longhand, frame->declaration->value, &own))
    return;
  const bool accumulates = composition == SKR_COMPOSE_ACCUMULATE && can_accumulate(list, &own);
  for (size_t i = 0; i < own.count; i++) {
    if (accumulates && i < underlying->count)
      combine_arguments(&list->steps[i], &own.steps[i], (skr_weights){.a = 1, .b = 1});
    else
      append(list, own.steps[i]);
  }
}

static const skr_track *track_of(const skr_keyframes *rule, const skr_property *longhand) {
  for (size_t i = 0; i < rule->track_count; i++)
    if (rule->tracks[i].longhand && skr_same_longhand(rule->tracks[i].longhand, longhand))
      return &rule->tracks[i];
  return NULL;
}

void skr_css_animate_transform(const skr_style_in_progress *style, const skr_property *longhand) {
  skr_styler *styler = style->reader.styler;
  step_list value, from, to;
  read_underlying(style, longhand, &value);
  for (const skr_css_animation *a = styler->animator->animations; a; a = a->next) {
    const skr_track *track = track_of(a->keyframes, longhand);
    skr_progress progress;
    if (!track || !skr_animation_progress(a, styler->animator->time, &progress))
      continue;
    const skr_track_position at = skr_track_locate(styler, style->variables, a, track, progress);
    read_keyframe(style, a, longhand, at.from, &value, &from);
    read_keyframe(style, a, longhand, at.from + 1, &value, &to);
    if (at.share == 0 || at.share == 1 || !interpolate(&from, &to, at.share, &value))
      value = at.share < 0.5 ? from : to;
  }
  skr_setting setting = {.property = longhand, .given = true};
  setting.value.pointer = skr_flatten_transform(styler, product(&value, 0));
  skr_css_set_longhand(style->computation, &setting);
}
