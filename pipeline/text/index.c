// Puts the files, folders and memory that were added to a font set into its catalogue.
#include "text/fonts.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

// The folders being read, innermost first, so that a link back to one of them is not followed.
typedef struct folder_chain {
  const struct folder_chain *outer;
  dev_t device;
  ino_t inode;
} folder_chain;

typedef SKR_ARRAY(char *) path_list;

typedef struct indexer {
  skr_fonts *fonts;
  skr_sfnt sfnt; // one buffer serves all files
} indexer;

// The typographic family in English where there is one.
static bool choose_family_name(skr_font_bytes names, skr_sfnt_name *best) {
  int best_rank = 0;
  skr_sfnt_name name;
  for (uint32_t cursor = 0; skr_sfnt_next_name(names, &cursor, &name);) {
    const int rank = (name.kind == SKR_NAME_FAMILY ? 3 : 1) + name.english;
    if (name.kind != SKR_NAME_UNIQUE && rank > best_rank) {
      *best = name;
      best_rank = rank;
    }
  }
  return best_rank > 0;
}

static skr_status index_face(skr_fonts *fonts, skr_sfnt *sfnt, skr_face face) {
  skr_font_bytes names;
  skr_sfnt_name name;
  SKR_TRY(skr_check_clock(fonts->env));
  SKR_TRY(skr_sfnt_describe(fonts->env, sfnt, face.index, &face.traits, &names));
  if (!choose_family_name(names, &name))
    return SKR_OK;
  face.family = skr_catalog_keep(fonts->env, &fonts->added, name.text);
  if (!face.family)
    return skr_memory_failure(fonts->env);
  skr_face *added;
  SKR_TRY(skr_catalog_add(fonts->env, &fonts->added, &face, &added));
  for (uint32_t cursor = 0; skr_sfnt_next_name(names, &cursor, &name);)
    SKR_TRY(skr_catalog_name(fonts->env, &fonts->added, added, name.kind, name.text));
  return SKR_OK;
}

static skr_status index_packed_face(skr_fonts *fonts, skr_face face) {
  skr_face unpacked = face;
  skr_status status = skr_face_open(&fonts->libraries, &unpacked);
  if (unpacked.state == SKR_FACE_OPEN)
    status = index_face(fonts, &(skr_sfnt){-1, unpacked.open->bytes, NULL}, face);
  skr_face_close(&fonts->libraries, &unpacked);
  return status;
}

// `face` says where the font lies.
static skr_status index_font(skr_fonts *fonts, skr_sfnt *sfnt, skr_face face) {
  const size_t before = fonts->added.faces.count;
  skr_sfnt_kind kind;
  uint32_t count;
  SKR_TRY(skr_sfnt_identify(fonts->env, sfnt, &kind, &count));
  if (kind == SKR_SFNT_PACKED)
    SKR_TRY(index_packed_face(fonts, face));
  for (; kind == SKR_SFNT_PLAIN && face.index < count; face.index++)
    SKR_TRY(index_face(fonts, sfnt, face));
  if (fonts->added.faces.count == before)
    skr_warn(fonts->env, 0, "%s is not a usable TrueType, OpenType or WOFF font, and is left out",
             face.path ? face.path : "a font in memory");
  return SKR_OK;
}

static skr_status index_file(indexer *with, int file, const char *path) {
  skr_fonts *fonts = with->fonts;
  const skr_face face = {.path = skr_catalog_keep(fonts->env, &fonts->added, path)};
  if (!face.path)
    return skr_memory_failure(fonts->env);
  with->sfnt.file = file;
  return index_font(fonts, &with->sfnt, face);
}

static bool has_font_suffix(const char *name) {
  static const char *const suffixes[] = {".ttf", ".otf", ".ttc", ".otc", ".woff", ".woff2"};
  const char *suffix = strrchr(name, '.');
  for (size_t i = 0; suffix && i < SKR_COUNT_OF(suffixes); i++)
    if (strcasecmp(suffix, suffixes[i]) == 0)
      return true;
  return false;
}

static int compare_paths(const void *a, const void *b) {
  return strcmp(*(char *const *)a, *(char *const *)b);
}

static skr_status list_folder(skr_env *env, DIR *folder, const char *path, path_list *list) {
  // NOLINTNEXTLINE(concurrency-mt-unsafe): no other thread has this stream
  for (const struct dirent *entry; (entry = readdir(folder));) {
    if (entry->d_name[0] == '.' || (entry->d_type == DT_REG && !has_font_suffix(entry->d_name)))
      continue;
    const size_t size = strlen(path) + strlen(entry->d_name) + 2;
    SKR_TRY(skr_array_reserve(env, list, 1));
    char *joined = skr_alloc(env, size, 1);
    if (!joined)
      return skr_memory_failure(env);
    snprintf(joined, size, "%s/%s", path, entry->d_name);
    list->items[list->count++] = joined;
  }
  // The order decides ties and fallback, so it must not depend on the file system.
  if (list->count)
    qsort(list->items, list->count, sizeof(char *), compare_paths);
  return SKR_OK;
}

static skr_status index_path(indexer *with, const char *path, const folder_chain *outer);

static skr_status index_folder(indexer *with, const char *path, const folder_chain *chain) {
  for (const folder_chain *outer = chain->outer; outer; outer = outer->outer)
    if (outer->device == chain->device && outer->inode == chain->inode)
      return SKR_OK;
  DIR *folder = opendir(path);
  if (!folder) {
    SKR_TRY(skr_check_font_errno(with->fonts->env));
    skr_warn(with->fonts->env, 0, "cannot read the font folder %s", path);
    return SKR_OK;
  }
  path_list list = {0};
  skr_status status = list_folder(with->fonts->env, folder, path, &list);
  closedir(folder);
  for (size_t i = 0; i < list.count; i++) {
    if (status == SKR_OK)
      status = index_path(with, list.items[i], chain);
    skr_free(list.items[i]);
  }
  skr_free(list.items);
  return status;
}

static skr_status index_path(indexer *with, const char *path, const folder_chain *outer) {
  SKR_TRY(skr_check_clock(with->fonts->env));
  const bool wanted = !outer || has_font_suffix(path);
  const int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  struct stat about = {0};
  skr_status status = SKR_OK;
  if (file < 0 || fstat(file, &about) != 0) {
    status = skr_check_font_errno(with->fonts->env);
    if (wanted && status == SKR_OK)
      skr_warn(with->fonts->env, 0, "cannot read the font file %s", path);
  } else if (S_ISREG(about.st_mode) && wanted) {
    status = index_file(with, file, path);
  }
  if (file >= 0)
    close(file);
  if (S_ISDIR(about.st_mode))
    status = index_folder(with, path, &(folder_chain){outer, about.st_dev, about.st_ino});
  return status;
}

skr_status skr_fonts_index(skr_fonts *fonts) {
  indexer with = {.fonts = fonts};
  skr_status status = SKR_OK;
  for (; status == SKR_OK && fonts->indexed < fonts->sources.count; fonts->indexed++) {
    const skr_font_source *source = &fonts->sources.items[fonts->indexed];
    const skr_font_bytes bytes = {source->bytes, source->size};
    status = source->path
                 ? index_path(&with, source->path, NULL)
                 : index_font(fonts, &(skr_sfnt){-1, bytes, NULL}, (skr_face){.bytes = bytes});
  }
  skr_free(with.sfnt.buffer);
  if (status != SKR_OK) { // half a catalogue would give other pictures, so start afresh next time
    skr_catalog_free(&fonts->libraries, &fonts->added);
    fonts->indexed = 0;
  }
  return status;
}
