// Opens a document within another, and relays its warnings; see external.h.
#include "svg/external.h"

#include "svg/animation/timeline.h"

// The fixed cost of opening a document, which even an empty one has: a parser, a styler and tables.
enum { INSTANCES_PER_DOCUMENT = 100 };

// The earlier callback is put back for the moment, so that the reworded warning does not come here
// again.
static void relay_warning(void *user, uint32_t line, const char *message) {
  skr_warning_relay *relay = user;
  skr_svg *svg = relay->svg;
  skr_context_on_warning(svg->context, relay->callback, relay->user);
  skr_tree_warn(svg->tree, relay->origin, "in %s, line %u: %s", relay->name, (unsigned)line,
                message);
  skr_context_on_warning(svg->context, relay_warning, relay);
}

void skr_relay_begin(skr_warning_relay *relay, skr_svg *svg, const skr_node *origin,
                     const char *name) {
  *relay = (skr_warning_relay){.svg = svg,
                               .origin = origin,
                               .name = name,
                               .callback = svg->env->on_warning,
                               .user = svg->env->warning_user};
  skr_context_on_warning(svg->context, relay_warning, relay);
}

skr_status skr_relay_end(const skr_warning_relay *relay, skr_status status) {
  skr_context_on_warning(relay->svg->context, relay->callback, relay->user);
  return status;
}

skr_status skr_svg_open_external(skr_svg *svg, skr_bytes bytes, skr_point viewport,
                                 skr_svg **inner) {
  skr_document_options options = svg->options;
  options.no_files = true;
  options.on_resource = NULL;
  options.stylesheet = NULL;
  options.error_position = NULL;
  options.viewport_width = options.viewport_height = 0;
  SKR_TRY(skr_svg_adopt(svg->context, &options, bytes, inner));
  SKR_TRY(skr_svg_charge(svg, INSTANCES_PER_DOCUMENT + (*inner)->usage.instances +
                                  (*inner)->tree->input_bytes / SKR_BUILT_BYTES));
  // Media queries and units such as vw need the viewport, so the sheets are read again with it.
  const skr_point own = {(*inner)->width, (*inner)->height};
  if ((own.x == 0 && viewport.x > 0) || (own.y == 0 && viewport.y > 0)) {
    (*inner)->dom.viewport =
        (skr_point){own.x > 0 ? own.x : viewport.x, own.y > 0 ? own.y : viewport.y};
    skr_svg_free_styles(*inner);
  }
  skr_svg_nest_timeline(*inner, svg);
  SKR_TRY(skr_svg_seek(*inner));
  (*inner)->undecoded = svg->undecoded;
  return skr_svg_begin_recording(*inner, svg->context, svg->canvas);
}
