// The questions that skrender asks of fontconfig. Each font set has a configuration of its own, so
// the host program's is left alone.
#pragma once

#include "text/catalog.h"
#include "text/font_index.h"

#include <fontconfig/fontconfig.h>

// ---- Fonts (fontconfig_fonts.c)

// Appends the records of each face that skrender can use.
skr_status skr_fontconfig_list_faces(skr_env *env, FcConfig *config, skr_record_list *records);

// The first family of the catalogue that stands in for `name`, as skr_system_alias() describes.
// `found` is left empty if there is none.
skr_status skr_fontconfig_alias(skr_env *env, FcConfig *config, const skr_catalog *catalog,
                                const char *name, bool loosely, char found[SKR_FONT_NAME_SIZE]);

// The numbers of the catalogue's faces, best for the language first. `numbers` has room for all.
skr_status skr_fontconfig_order(skr_env *env, FcConfig *config, const skr_catalog *catalog,
                                const char *language, uint32_t *numbers, size_t *count);

// ---- What the answers depend on (fontconfig_inputs.c)

// The key of the index, a hash of the environment variables that fontconfig reads, and the path at
// which an index with that key is saved. False if there can be none.
bool skr_fontconfig_locate_index(uint64_t *key, char path[SKR_PATH_BYTES]);

// Appends an input record for each path that the configuration depends on. `*complete` says whether
// they are sure to show any change since `loaded_ns`, the date at which loading it began.
skr_status skr_fontconfig_list_inputs(skr_env *env, FcConfig *config, uint64_t loaded_ns,
                                      skr_record_list *records, bool *complete);
