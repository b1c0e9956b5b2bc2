// From bytes to a tree: decodes the text, and tries one reader and then the other.
#include "xml/readers.h"

static skr_status check_text(skr_env *env, const skr_xml_source *source) {
  static const struct {
    char signature[8], kind[16];
  } others[] = {{"\x89PNG", "a PNG picture"}, {"\xff\xd8\xff", "a JPEG picture"},
                {"GIF8", "a GIF picture"},    {"%PDF", "a PDF document"},
                {"PK\3\4", "a ZIP archive"},  {"%!PS", "PostScript"}};
  if (source->start >= source->size)
    return skr_fail(env, SKR_ERROR_INPUT, "the document is empty");
  for (size_t i = 0; i < SKR_COUNT_OF(others); i++)
    if (strncmp(source->text, others[i].signature, strlen(others[i].signature)) == 0)
      return skr_fail(env, SKR_ERROR_INPUT, "this is %s, not SVG", others[i].kind);
  // Lengths in the tree have 32 bits, and entities may add to the text.
  if (source->size > INT32_MAX)
    return skr_fail(env, SKR_ERROR_INPUT, "a document cannot be larger than 2 GiB");
  return SKR_OK;
}

// Starts the builder afresh.
static skr_status read_with_expat(skr_env *env, const skr_xml_source *source,
                                  const skr_tree_options *options, skr_builder *builder,
                                  size_t *offset) {
  skr_xml_includes includes = {.loader = options->loader, .bytes = source->size};
  skr_builder_free(builder);
  SKR_TRY(skr_builder_init(env, builder));
  builder->keeps_all = options->keeps_all;
  const skr_status status =
      skr_xml_read_with_expat(builder, source, &(skr_xml_place){.includes = &includes}, offset);
  builder->tree->input_bytes = includes.bytes - source->size;
  return status;
}

// For a document that expat has refused. If it has no void elements to close, that failure stands.
static skr_status read_repaired(skr_env *env, const skr_xml_source *source,
                                const skr_tree_options *options, skr_builder *builder,
                                size_t *offset) {
  skr_xml_source repaired;
  SKR_TRY(skr_xml_close_void_elements(env, source, &repaired));
  if (!repaired.text)
    return SKR_ERROR_INPUT;
  const skr_status status = read_with_expat(env, &repaired, options, builder, offset);
  if (status == SKR_ERROR_INPUT)
    *offset = skr_xml_offset_before_repair(source, *offset);
  skr_free(repaired.text);
  return status;
}

static skr_status build(skr_env *env, skr_xml_source *source, const skr_tree_options *options,
                        skr_builder *builder) {
  SKR_TRY(skr_check_limit(env, SKR_LIMIT_INPUT_BYTES, source->size));
  SKR_TRY(skr_xml_gunzip(env, source));
  const size_t input_bytes = source->size;
  SKR_TRY(skr_xml_decode(env, source));
  SKR_TRY(check_text(env, source));

  SKR_TRY(skr_builder_init(env, builder));
  builder->keeps_all = options->keeps_all;
  skr_status status = skr_xml_read_quickly(builder, source, skr_xml_segment_bytes(env, source));
  if (status == SKR_OK) {
    builder->tree->tables->text = source->text;
    source->text = NULL;
  } else if (status == SKR_ERROR_INPUT) {
    size_t offset = 0;
    status = read_with_expat(env, source, options, builder, &offset);
    if (status == SKR_ERROR_INPUT)
      status = read_repaired(env, source, options, builder, &offset);
    if (status == SKR_ERROR_INPUT && options->where)
      *options->where = skr_xml_position(source, offset);
  }
  SKR_TRY(status);
  builder->tree->input_bytes += input_bytes;
  return skr_builder_finish(builder);
}

skr_status skr_tree_read(skr_env *env, void *block, size_t size, const skr_tree_options *options,
                         skr_tree **tree) {
  *tree = NULL;
  if (options->where)
    *options->where = (skr_position){0, 0};
  skr_xml_source source = {.text = block, .size = size};
  source.text[size] = 0;
  skr_builder builder = {0};
  const skr_status status = build(env, &source, options, &builder);
  if (status == SKR_OK) {
    *tree = builder.tree;
    builder.tree = NULL;
  }
  skr_builder_free(&builder);
  skr_free(source.text);
  return status;
}
