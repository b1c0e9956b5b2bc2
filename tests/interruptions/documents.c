#include "documents.h"

#define SVG "<svg xmlns='http://www.w3.org/2000/svg' xmlns:h='http://www.w3.org/1999/xhtml' "

// Lengths whose units need a font, or a custom property, are worked out in calls that cannot
// return a status. They stand last in their documents, where nothing later reports the failure.
const sample samples[] = {
    {"a size in font units",
     SVG "width='7ex' height='5ch'><rect id='t' width='3cap' height='2lh'/></svg>"},

    {"a size that the drawing gives",
     SVG "style='--side: 4ex'><rect id='t' width='var(--side)' height='5ch'/></svg>"},

    {"style sheets",
     "<?xml-stylesheet href='linked.css'?>" SVG "width='64' height='64'><style>"
     "@import 'imported.css' layer(base); @supports (width: 1ex) { circle { r: 2ex } }"
     "@property --turn { initial-value: 9deg } @keyframes fade { to { opacity: .5 } }"
     "g:has(> rect + circle) { animation: fade 1s forwards; &amp; > :nth-child(1 of rect) {"
     "rotate: var(--turn); fill: color-mix(in oklab, red, blue) } } rect ~ * { stroke: teal }"
     "</style><g id='t'><rect width='40' height='20'/><circle cx='30' cy='40'>"
     "<set attributeName='fill' to='lime'/><animate attributeName='cx' to='35' dur='1s' "
     "fill='freeze'/></circle></g></svg>"},

    {"paint and effects",
     SVG "width='64' height='64'><linearGradient id='g'><stop/><stop offset='1' stop-color='red'/>"
         "</linearGradient><radialGradient id='r' href='#g' r='1ex'/><pattern id='p' width='.5' "
         "height='.5'><circle r='9' fill='url(#r)'/></pattern><marker id='k'><rect width='1' "
         "height='1' fill='context-fill'/></marker><clipPath id='c' clip-path='circle()'><rect "
         "width='60' height='50'/></clipPath><mask id='m'><rect width='64' height='40' "
         "fill='#ccc'/></mask><filter id='f'><feImage href='#s' result='a'/><feComponentTransfer>"
         "<feFuncR type='table' tableValues='1 0'/></feComponentTransfer><feMerge><feMergeNode "
         "in='SourceAlpha'/><feMergeNode in='a'/></feMerge></filter><path id='s' d='M9 9A9 9 0 0 0 "
         "48 48' fill='context-fill' stroke='url(#p)' stroke-width='4' stroke-dasharray='5' "
         "marker-end='url(#k)'/><use id='t' href='#s' fill='url(#g)' clip-path='url(#c)' "
         "mask='url(#m)'/><rect x='50' width='9' height='9' filter='url(#f)' "
         "style='mask: linear-gradient(red, #0000)'/></svg>"},

    {"other documents",
     SVG "width='64' height='64'><g id='t'><use href='other.svg#shape' fill='blue'/>"
         "<image href='other.svg' y='32' width='32' height='32'/></g></svg>"},

    {"text",
     "<!DOCTYPE svg [<!ENTITY word 'ab'>]>" SVG "width='64' height='64'>"
     "<path id='p' d='M0 50Q30 30 64 50'/><text id='t' x='1 12' y='20' text-decoration='underline' "
     "style='text-shadow: 1px 1px 2px red'>&word;<tspan stroke='red' "
     "style='text-transform: uppercase'>&eacute;</tspan>\u05D0\U0001F680<textPath href='#p' "
     "textLength='5ex'>cd</textPath></text></svg>"},

    {"a web font", SVG "width='64' height='64'><style>@font-face { font-family: Web; src: "
                       "url(woff/dejavu/DejaVuSans-ExtraLight.woff) }</style>"
                       "<rect id='t' font-family='Web' width='3ch' height='3ex'/></svg>"},

    {"a label",
     SVG "width='64' height='64'><foreignObject id='t' width='64' height='64'><h:div "
         "style='display: flex; border: 1px solid'><h:u>a b</h:u><h:table border='1'><h:tr><h:td>c"
         "</h:td></h:tr></h:table></h:div><h:ol><h:li>d</h:li></h:ol><h:img src='other.svg' "
         "width='1ex'/></foreignObject></svg>"},
};
const size_t sample_count = sizeof samples / sizeof *samples;

const sample resources[] = {
    {"linked.css", "circle { stroke-width: 3px }"},
    {"imported.css", "rect { stroke: navy }"},
    {"other.svg", SVG "viewBox='0 0 32 32' style='--side: 3ex'><rect id='shape' "
                      "width='var(--side, 2ch)' height='2ex'/></svg>"},
};
const size_t resource_count = sizeof resources / sizeof *resources;
