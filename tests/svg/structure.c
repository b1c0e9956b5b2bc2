// Viewports, use, switch and transforms.
#include "harness.h"

#define ALL "<rect x='-99' y='-99' width='999' height='999'/>"
#define TILE "<rect id='t' width='8' height='8'/>"

static void viewports_fit_and_clip(void **state) {
  (void)state;
  static const pair pairs[] = {
      {"meet", "viewBox='2 2 4 8'><rect x='2' y='2' width='4' height='8'/>",
       "<path d='M16 0H48V64H16'/>"},
      {"max", "viewBox='0 0 4 8' preserveAspectRatio='xMaxYMin'><rect width='4' height='8'/>",
       "<path d='M32 0H64V64H32'/>"},
      {"slice",
       "viewBox='0 0 4 8' preserveAspectRatio='xMinYMax slice'><rect y='5' width='1' height='1'/>",
       "<path d='M0 16H16V32H0'/>"},
      {"an invalid ratio", "viewBox='0 0 4 8' preserveAspectRatio='xMax'><path d='M0 0h4v8H0'/>",
       "<path d='M16 0H48V64H16'/>"},
      {"an empty view", "viewBox='0 0 0 8'>" ALL, ""},
      {"an invalid view", "viewBox='0 0 -8 8'>" TILE, TILE},
      {"an inner svg fills its parent", "<svg viewBox='0 0 16 16'>" TILE "</svg>",
       "<path d='M0 0H32V32H0'/>"},
      {"and clips", "<svg x='8' y='4' width='25%' height='8'>" ALL "</svg>",
       "<path d='M8 4h16v8H8'/>"},
      {"unless told not to", "<svg x='8' width='2' overflow='visible'>" TILE "</svg>",
       "<path d='M8 0h8v8H8'/>"},
      {"percentages inside", "<svg width='20' height='40'><rect width='50%' height='50%'/></svg>",
       "<path d='M0 0H10V20H0'/>"},
      {"its effects lie inside",
       "<clipPath id='c'>" TILE "</clipPath>"
       "<svg x='10' viewBox='0 0 32 32' clip-path='url(#c)'>" ALL "</svg>",
       "<path d='M10 0h16v16H10'/>"},
      {"the root's background is outside its effects",
       "viewBox='0 0 32 16' style='background-color:blue' opacity='.5'>" TILE,
       "<path d='M0 0H64V64H0' fill='blue'/><path d='M0 16H16V32H0' fill='#000080'/>"},
  };
  assert_pairs(pairs);
}

static void use_makes_instances(void **state) {
  (void)state;
  static const pair pairs[] = {
      {"place and style",
       "<defs>" TILE "</defs><use href='#t' x='4' y='2' transform='scale(2)' fill='red'/>",
       "<path d='M8 4h16v16H8' fill='red'/>"},
      {"selectors see nothing around the target",
       "<style>.out rect { width: 9px } #g rect { height: 4px }</style><g class='out'><g id='g'>"
       "<rect id='r' width='2' height='2'/></g></g><use href='#g' y='10'/><use href='#r' y='20'/>",
       "<path d='M0 0h9v4H0M0 10h2v4H0M0 20h2v2H0'/>"},
      {"each instance has its own lengths",
       "<defs><rect id='r' width='1em' height='50%'/></defs><use href='#r' font-size='4'/>"
       "<svg x='20' height='20'><use href='#r' font-size='4'/><use href='#r' x='10'/></svg>",
       "<path d='M0 0h4v32H0M20 0h4v10h-4M30 0h16v10H30'/>"},
      {"a symbol takes the size of the use",
       "<symbol id='s' viewBox='0 0 8 8' width='4' height='16'>" TILE "</symbol>"
       "<use href='#s' x='8' width='16'/>",
       "<path d='M8 0h16v16H8'/>"},
      {"a symbol does not show by itself", "<symbol>" TILE "</symbol>", ""},
      {"an svg further down keeps its size",
       "<defs><g id='g'><svg width='4'>" TILE "</svg></g></defs><use href='#g' width='2'/>",
       "<path d='M0 0h4v8H0'/>"},
      {"the clip moves with x",
       "<clipPath id='c'><rect width='4' height='4'/></clipPath><defs>" TILE "</defs>"
       "<use href='#t' x='20' clip-path='url(#c)'/>",
       "<path d='M20 0h4v4h-4'/>"},
      {"a hidden parent does not count", "<g display='none'>" TILE "</g><use href='#t'/>", TILE},
      {"an ancestor is left out", "<g id='g'>" TILE "<use href='#g' x='20'/></g>", TILE},
      {"a circle is cut where it closes",
       "<g id='a'>" TILE "<use href='#b' y='20'/></g>"
       "<defs><g id='b'><path d='M0 0h4v4H0'/><use href='#a' x='20'/></g></defs>",
       "<path d='M0 0h8v8H0M0 20h4v4H0'/>"},
      {"use within its own paint is no circle",
       "<defs>" TILE "</defs><pattern id='p' width='1' height='1'><use href='#t' fill='red'/>"
       "</pattern><use href='#t' fill='url(#p)'/>",
       "<path d='M0 0h8v8H0' fill='red'/>"},
  };
  assert_pairs(pairs);
}

static void conditions_choose(void **state) {
  (void)state;
  static const pair pairs[] = {
      {"the first that holds",
       "<switch><desc/><g systemLanguage='eng, de'>" ALL "</g><g requiredExtensions='x'>" ALL
       "</g><g systemLanguage='fr,EN-gb' requiredFeatures='x'>" TILE "</g>" ALL "</switch>",
       TILE},
      {"display does not take part", "<switch><g display='none'/>" TILE "</switch>", ""},
      {"outside a switch", "<g systemLanguage=''>" ALL "</g><a>" TILE "</a>", TILE},
      {"visibility can come back",
       "<g visibility='hidden'>" ALL "<g visibility='visible'>" TILE "</g></g>", TILE},
      {"display: contents", "<g display='contents' opacity='0' transform='scale(3)'>" TILE "</g>",
       TILE},
  };
  assert_pairs(pairs);

  skr_document_options options = SKR_DOCUMENT_OPTIONS_INIT;
  options.languages = "fr, de;q=0.8";
  drawing drawn;
  draw("<switch><g systemLanguage='en'>" ALL "</g><g systemLanguage='de-CH'>" TILE "</g></switch>",
       &options, &drawn);
  assert_draws_like(&drawn, TILE, "languages");
}

static void transforms_have_origins(void **state) {
  (void)state;
  static const pair pairs[] = {
      {"the view's centre", "<g transform='rotate(90)' transform-origin='center'>" TILE "</g>",
       "<path d='M56 0h8v8h-8'/>"},
      {"the fill box",
       "<g style='transform-box:fill-box;transform-origin:center;transform:rotate(90deg)'>"
       "<rect x='8' y='28' width='32' height='8'/></g>",
       "<path d='M20 16h8v32h-8'/>"},
      {"the stroke box",
       "<path d='M20 20h8' stroke='red' stroke-width='4' "
       "style='transform-box:stroke-box;transform:translateY(100%)'/>",
       "<path d='M20 22h8v4h-8' fill='red'/>"},
      {"nested boxes",
       "<style>g{transform-box:fill-box;transform:translate(100%)}</style><g><g><g>" TILE
       "</g></g></g>",
       "<path d='M24 0h8v8h-8'/>"},
      {"the root's centre", "transform='scale(.5)'>" TILE, "<path d='M16 16h4v4h-4'/>"},
      {"singular", "<g transform='scale(0 1)'>" ALL "</g>", ""},
  };
  assert_pairs(pairs);
}

// The style pass makes a table for each instance, and shares it between like use elements.
static void instances_inherit_anew(void **state) {
  (void)state;
  static const pair pairs[] = {
      {"from each use element",
       "<g id='g' font-size='50%'><rect id='r' width='1em' height='8'/></g>"
       "<use href='#g' y='8' fill='blue' font-size='64'/><use href='#r' y='16' fill='blue' "
       "font-size='64'/>"
       "<use href='#g' y='24' font-size='8'/><use href='#g' y='32' fill='blue' font-size='64'/>",
       "<path d='M0 0h8v8H0m0 16h4v8H0'/><path d='M0 8h32v8H64v8H0m0 8h32v8H0' fill='blue'/>"},
      {"through several levels",
       "<defs><rect id='a' width='8' height='8'/><g id='b'><use href='#a'/><use href='#a' x='8' "
       "fill='blue'/></g></defs>"
       "<use href='#b' fill='green'/><use href='#b' y='8'/>",
       "<path d='M0 0h8v8H0' fill='green'/><path d='M0 8h8v8H0'/><path d='M8 0h8v16H8' "
       "fill='blue'/>"},
      {"out of what is not rendered",
       "<switch><g/><g display='none'><rect id='r' width='8' height='8'/></g></switch><use "
       "href='#r' x='8'/>",
       "<rect x='8' width='8' height='8'/>"},
      {"but resources do not, nor show their ancestors",
       "<g systemLanguage='xx' color='green'><rect width='64' height='64'/><linearGradient "
       "id='g'><stop stop-color='currentColor'/></linearGradient></g>"
       "<defs><rect id='r' width='8' height='8' fill='url(#g)'/></defs><use href='#r' "
       "color='red'/>",
       "<rect width='8' height='8' fill='green'/>"},
  };
  assert_pairs(pairs);
}

int run_structure_tests(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(instances_inherit_anew),  cmocka_unit_test(viewports_fit_and_clip),
      cmocka_unit_test(use_makes_instances),     cmocka_unit_test(conditions_choose),
      cmocka_unit_test(transforms_have_origins),
  };
  return cmocka_run_group_tests_name("structure", tests, NULL, NULL);
}
