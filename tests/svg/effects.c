// Clip paths, masks, opacity and blending.
#include "harness.h"

// A square from 16 to 48.
#define BOX(attributes) "<rect x='16' y='16' width='32' height='32' " attributes "/>"
#define CLIPPED BOX("clip-path='url(#c)'")
#define MASKED BOX("mask='url(#m)'")
#define LEFT_HALF "<path d='M16 16H32V48H16'/>"
#define QUARTER "<path d='M16 16H32V32H16'/>"

static void clip_paths_keep_outlines(void **state) {
  (void)state;
  static const pair pairs[] = {
      {"paint does not count",
       "<clipPath id='c'><rect width='32' height='64' fill='none' opacity='.2' stroke='red' "
       "stroke-width='9'/></clipPath>" CLIPPED,
       LEFT_HALF},
      {"children unite, each by its own rule",
       "<clipPath id='c'><path d='M0 0H32V64H0M0 32H32V64H0' clip-rule='evenodd'/>"
       "<path d='M0 24V64H32V24'/></clipPath>" CLIPPED,
       LEFT_HALF},
      {"box units, then the transform",
       "<clipPath id='c' clipPathUnits='objectBoundingBox' transform='translate(-8)'>"
       "<rect width='.75' height='1'/></clipPath>" CLIPPED,
       LEFT_HALF},
      {"the box of a group counts hidden shapes",
       "<clipPath id='c' clipPathUnits='objectBoundingBox'><rect width='.5' height='1'/></clipPath>"
       "<g clip-path='url(#c)'><rect width='64' height='64' visibility='hidden'/>"
       "<rect width='999' height='9' display='none'/>" BOX("") "</g>",
       LEFT_HALF},
      {"a clipped child",
       "<clipPath id='d'><rect width='64' height='32'/></clipPath>"
       "<clipPath id='c'><rect width='32' height='64' clip-path='url(#d)'/></clipPath>" CLIPPED,
       QUARTER},
      {"a clipped clip path, whose transform stays its own",
       "<clipPath id='d'><rect width='64' height='32'/></clipPath><clipPath id='c' "
       "clip-path='url(#d)' transform='scale(2)'><rect width='16' height='64'/></clipPath>" CLIPPED,
       QUARTER},
      {"in tiny units",
       "viewBox='0 0 64e-6 64e-6'><clipPath id='c'><rect width='32e-6' height='1'/></clipPath>"
       "<rect x='16e-6' y='16e-6' width='32e-6' height='32e-6' clip-path='url(#c)'/>",
       LEFT_HALF},
      {"use",
       "<defs><rect id='r' width='16' height='64'/></defs>"
       "<clipPath id='c'><use href='#r' x='16'/></clipPath>" CLIPPED,
       LEFT_HALF},
      {"no groups, no hidden shapes",
       "<clipPath id='c'><g>" BOX("") "</g>" BOX("visibility='hidden'") "</clipPath>" CLIPPED, ""},
      {"a broken link", CLIPPED, BOX("")},
      {"a circle of links", "<clipPath id='c' clip-path='url(#c)'>" LEFT_HALF "</clipPath>" CLIPPED,
       LEFT_HALF},
  };
  assert_pairs(pairs);
}

static void basic_shapes_clip(void **state) {
  (void)state;
  static const pair pairs[] = {
      {"each instance has its own stroke box",
       "<defs><path id='p' d='M16 16H32V32H16Z' stroke='black' "
       "style='clip-path:inset(2px)'/></defs>"
       "<use href='#p' stroke-width='4'/><use href='#p' x='24' stroke-width='8'/>",
       "<path d='M16 16H32V32H16M38 14H58V34H38'/>"},
      {"inset", BOX("style='clip-path:inset(4px 25% 4px 2px round 6px)'"),
       "<rect x='18' y='20' width='22' height='24' rx='6'/>"},
      {"circle", BOX("style='clip-path:circle(at 25% 50%)'"), "<circle cx='24' cy='32' r='8'/>"},
      {"ellipse", BOX("style='clip-path:ellipse(25% 4px)'"),
       "<ellipse cx='32' cy='32' rx='8' ry='4'/>"},
      {"polygon", BOX("style='clip-path:polygon(0 0,50% 0,50% 100%,0 100%)'"), LEFT_HALF},
      {"path", BOX("style='clip-path:path(\"M0 0H16V16H0\")'"), QUARTER},
      {"the stroke box", BOX("stroke='black' stroke-width='8' style='clip-path:inset(4px)'"),
       BOX("")},
      {"the view box", BOX("style='clip-path:inset(0 50% 0 0) view-box'"), LEFT_HALF},
  };
  assert_pairs(pairs);
}

#define SHEET(paint) "<rect width='64' height='64' fill='" paint "'/>"

static void masks_scale_alpha(void **state) {
  (void)state;
  static const pair pairs[] = {
      {"luminance", "<mask id='m'>" SHEET("lime") "</mask>" MASKED, BOX("opacity='.7154'")},
      {"in linear light",
       "<mask id='m' color-interpolation='linearRGB'>" SHEET("gray") "</mask>" MASKED,
       BOX("opacity='.216'")},
      {"alpha", "<mask id='m' mask-type='alpha'>" SHEET("#0008") "</mask>" MASKED,
       BOX("opacity='.533'")},
      {"the region", "<mask id='m' width='60%'>" SHEET("white") "</mask>" MASKED, LEFT_HALF},
      {"a region for each box",
       "<mask id='m' width='60%'>" SHEET("white") "</mask>" MASKED
                                                  "<rect width='8' height='8' mask='url(#m)'/>",
       LEFT_HALF "<path d='M0 0h4v8H0'/>"},
      {"units the other way round",
       "<mask id='m' maskUnits='userSpaceOnUse' y='0' height='32' "
       "maskContentUnits='objectBoundingBox'><rect width='.5' height='1' "
       "fill='white'/></mask>" MASKED,
       QUARTER},
      {"a masked mask",
       "<mask id='n' width='60%'>" SHEET("white") "</mask>"
                                                  "<mask id='m' height='60%' mask='url(#n)'>" SHEET(
                                                      "white") "</mask>" MASKED,
       QUARTER},
      {"masks that mask each other",
       "<mask id='n' height='60%' mask='url(#m)'>" SHEET(
           "white") "</mask>"
                    "<mask id='m' width='60%' mask='url(#n)'>" SHEET("white") "</mask>" MASKED,
       LEFT_HALF},
      {"enlarged, it stays sharp",
       "viewBox='0 0 2 2'><mask id='m'><circle cx='1' cy='1' r='.5' fill='white'/></mask>"
       "<rect width='2' height='2' mask='url(#m)'/>",
       "<circle cx='32' cy='32' r='16'/>"},
      {"empty", "<mask id='m'/>" MASKED, ""},
      {"a broken link", MASKED, BOX("")},
  };
  assert_pairs(pairs);
}

#define MULTIPLIED BOX("fill='#0ff' style='mix-blend-mode:multiply'")

static void groups_blend_as_one(void **state) {
  (void)state;
  static const pair pairs[] = {
      {"opacity", "<g opacity='.5'>" BOX("fill='red'") BOX("") "</g>", BOX("fill='#00000080'")},
      {"a fill and its stroke", BOX("fill='red' stroke='black' stroke-width='32' opacity='.5'"),
       SHEET("#00000080")},
      {"a blend sees through plain groups", BOX("fill='#ff0'") "<g><svg>" MULTIPLIED "</svg></g>",
       BOX("fill='lime'")},
      {"but not through isolation",
       BOX("fill='#ff0'") "<g style='isolation:isolate'>" MULTIPLIED "</g>", BOX("fill='#0ff'")},
      {"nor through a clip that cuts nothing",
       "<clipPath id='c'>" SHEET("red") "</clipPath>" BOX(
           "fill='#ff0'") "<g clip-path='url(#c)'>" MULTIPLIED "</g>",
       BOX("fill='#0ff'")},
      {"nor to the background", "style='background:#ff0'>" MULTIPLIED,
       SHEET("#ff0") BOX("fill='#0ff'")},
  };
  assert_pairs(pairs);
}

int run_effect_tests(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(clip_paths_keep_outlines),
      cmocka_unit_test(basic_shapes_clip),
      cmocka_unit_test(masks_scale_alpha),
      cmocka_unit_test(groups_blend_as_one),
  };
  return cmocka_run_group_tests_name("effects", tests, NULL, NULL);
}
