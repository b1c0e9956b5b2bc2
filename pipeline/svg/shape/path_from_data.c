// The public skr_path_builder_svg(). It is here and not in geometry/, since the syntax is SVG's.
#include "geometry/builder.h"
#include "svg/shape/path_data.h"

void skr_path_builder_svg(skr_path_builder *builder, const char *data) {
  skr_path_reader reader = skr_read_path_data(data);
  skr_build_commands(builder, &reader);
  if (*reader.next && builder->status == SKR_OK)
    builder->status =
        skr_fail(builder->env, SKR_ERROR_INPUT, "the path data is malformed at byte %zu: \"%.20s\"",
                 (size_t)(reader.next - data) + 1, reader.next);
}
