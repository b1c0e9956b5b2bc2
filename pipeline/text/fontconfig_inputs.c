// Finds all that fontconfig's answers depend on, so that a saved index cannot go stale.
//
// fontconfig lists the folders of fonts and the files that it has read, but not the files that it
// looked for in vain, such as the user's own fonts.conf. So the configuration's <include> elements
// are followed here once more, to every place where they might lead. Listing too many paths does no
// harm. Where the configuration is not understood, the index is not saved.
#include "text/fontconfig.h"

#include "os/cache.h"

#include <expat.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Environments share this many files, so that the cache cannot grow without end.
enum { MAX_FILES = 32 };

// A configuration with more paths than this is not worth checking at each start.
enum { MAX_INPUTS = 4096, MAX_INCLUDE_DEPTH = 16 };

// Two changes within one tick of the file system's clock get the same date. A tick is some
// milliseconds, or up to two seconds where dates are whole seconds.
static const uint64_t SECOND_NS = 1000000000, TICK_NS = 20000000;

// These stand for the code that gave the answers: this program, and the system's libraries.
static const char OWN_PROGRAM[] = "/proc/self/exe", LIBRARY_LIST[] = "/etc/ld.so.cache";

// ---- The environment

static const char *variable(const char *name) {
  const char *value = getenv(name);
  return value ? value : "";
}

static bool is_absolute_or_empty(const char *path) {
  return !*path || skr_os_is_absolute(path);
}

bool skr_fontconfig_locate_index(uint64_t *key, char path[SKR_PATH_BYTES]) {
  static const char *const places[] = {"FONTCONFIG_FILE", "FONTCONFIG_PATH", "HOME",
                                       "XDG_CACHE_HOME",  "XDG_CONFIG_HOME", "XDG_DATA_HOME"};
  static const char *const others[] = {"XDG_DATA_DIRS", "FC_LANG", "LC_ALL",
                                       "LC_CTYPE",      "LANG",    "LD_LIBRARY_PATH"};
  char program[SKR_PATH_BYTES], folder[SKR_PATH_BYTES];
  if (*variable("FONTCONFIG_SYSROOT") || !skr_os_real_path(OWN_PROGRAM, program) ||
      !skr_os_cache_folder(folder))
    return false;
  uint64_t hash = skr_hash_bytes(0, program, strlen(program)); // rules can test its name
  for (size_t i = 0; i < SKR_COUNT_OF(places) + SKR_COUNT_OF(others); i++) {
    const bool is_place = i < SKR_COUNT_OF(places);
    const char *value = variable(is_place ? places[i] : others[i - SKR_COUNT_OF(places)]);
    if (is_place && (!is_absolute_or_empty(value) || strchr(value, ':')))
      return false;
    hash = skr_hash_bytes(hash, value, strlen(value));
  }
  *key = hash;
  return snprintf(path, SKR_PATH_BYTES, "%s/fonts-%u.index", folder, (unsigned)(hash % MAX_FILES)) <
         SKR_PATH_BYTES;
}

// ---- The list

typedef struct input_list {
  skr_env *env;
  skr_record_list *records;
  skr_status status;
  uint64_t loaded_ns;
  const char *main_file;
  skr_table paths, files; // those that are listed: by their path, and by their identity
  skr_arena arena;        // of both tables
  uint32_t depth;
  bool complete;
} input_list;

// Returns whether the key is new in the table.
static bool mark(input_list *list, skr_table *table, const void *key, size_t size) {
  const uint32_t before = table->count;
  if (list->status == SKR_OK && !skr_table_pointer(list->env, table, &list->arena, key, size))
    list->status = skr_memory_failure(list->env);
  return table->count > before;
}

// Returns whether the path leads to a file or folder that was not listed before.
static bool add_input(input_list *list, const char *path) {
  list->complete &= skr_os_is_absolute(path) && list->paths.count < MAX_INPUTS;
  if (!list->complete || !mark(list, &list->paths, path, strlen(path)))
    return false;
  const skr_input_stamp stamp = skr_stamp_of(path);
  const uint64_t tick = stamp.changed_ns % SECOND_NS ? TICK_NS : 2 * SECOND_NS;
  list->complete = stamp.changed_ns + tick < list->loaded_ns;
  list->status = skr_record_append(
      list->env, list->records,
      (skr_record){.kind = SKR_RECORD_INPUT, .text = path, .data = &stamp, .size = sizeof stamp});
  return stamp.identity.inode && mark(list, &list->files, SKR_KEY_OF(stamp.identity));
}

// ---- Following includes

static void follow(input_list *list, const char *path);

// Follows `name` within the first `length` bytes of `folder`.
static void follow_in(input_list *list, const char *folder, size_t length, const char *name) {
  char path[SKR_PATH_BYTES];
  if (length && snprintf(path, sizeof path, "%.*s/%s", (int)length, folder, name) < SKR_PATH_BYTES)
    follow(list, path);
}

static void follow_in_variable(input_list *list, const char *name, const char *rest) {
  follow_in(list, variable(name), strlen(variable(name)), rest);
}

// A file or folder of the configuration, while it is read.
typedef struct config_reader {
  input_list *list;
  const char *path;
  bool in_xdg, beside_file;  // what the `prefix` of the element in hand says
  char text[SKR_PATH_BYTES]; // of that element
  size_t length;
} config_reader;

static void follow_include(const config_reader *reader) {
  input_list *list = reader->list;
  const char *name = reader->text;
  if (reader->in_xdg) {
    char in_home[SKR_PATH_BYTES + 8];
    (void)snprintf(in_home, sizeof in_home, ".config/%s", name);
    follow_in_variable(list, "XDG_CONFIG_HOME", name);
    follow_in_variable(list, "HOME", in_home);
  } else if (name[0] == '~') {
    follow_in_variable(list, "HOME", name + 1);
  } else if (skr_os_is_absolute(name)) {
    follow(list, name);
  } else {
    follow_in_variable(list, "FONTCONFIG_PATH", name);
    follow_in(list, list->main_file, skr_os_folder_length(list->main_file), name);
    follow_in(list, "/etc/fonts", strlen("/etc/fonts"), name);
    if (reader->beside_file)
      follow_in(list, reader->path, skr_os_folder_length(reader->path), name);
  }
}

static void on_start(void *user, const char *name, const char **attributes) {
  (void)name;
  config_reader *reader = user;
  reader->length = 0;
  reader->in_xdg = reader->beside_file = false;
  for (; *attributes; attributes += 2) {
    const bool is_prefix = strcmp(attributes[0], "prefix") == 0;
    reader->in_xdg |= is_prefix && strcmp(attributes[1], "xdg") == 0;
    reader->beside_file |= is_prefix && strcmp(attributes[1], "relative") == 0;
  }
}

static void on_text(void *user, const char *text, int length) {
  config_reader *reader = user;
  const size_t size = SKR_MIN((size_t)length, sizeof reader->text - 1 - reader->length);
  memcpy(reader->text + reader->length, text, size);
  reader->length += size;
}

// The fonts of a folder that is named by a pattern, or from the working directory, could change
// with no trace in any path.
static void on_end(void *user, const char *name) {
  config_reader *reader = user;
  const char *text = reader->text;
  reader->text[reader->length] = 0;
  const bool is_anchored =
      reader->in_xdg || reader->beside_file || *text == '~' || is_absolute_or_empty(text);
  if (strcmp(name, "include") == 0)
    follow_include(reader);
  else if (strcmp(name, "dir") == 0 || strcmp(name, "remap-dir") == 0)
    reader->list->complete &= is_anchored && !strpbrk(text, "*?[");
}

static bool on_entry(void *user, const char *name, skr_file_kind kind) {
  (void)kind;
  const config_reader *reader = user;
  const char *suffix = strrchr(name, '.');
  if (suffix && strcmp(suffix, ".conf") == 0)
    follow_in(reader->list, reader->path, strlen(reader->path), name);
  return true;
}

// A malformed file counts up to its error, here as in fontconfig.
static void read_config_file(config_reader *reader) {
  size_t size = 0;
  const char *bytes = skr_os_map(reader->path, &size);
  XML_Parser parser = bytes && size < INT32_MAX ? XML_ParserCreate(NULL) : NULL;
  if (parser) {
    XML_SetUserData(parser, reader);
    XML_SetElementHandler(parser, on_start, on_end);
    XML_SetCharacterDataHandler(parser, on_text);
    (void)XML_Parse(parser, bytes, (int)size, /*isFinal=*/1);
    XML_ParserFree(parser);
  }
  reader->list->complete &= parser || !bytes;
  skr_os_unmap(bytes, size);
}

static void follow(input_list *list, const char *path) {
  list->complete &= list->depth < MAX_INCLUDE_DEPTH;
  if (!add_input(list, path))
    return;
  config_reader reader = {.list = list, .path = path};
  list->depth++;
  if (!skr_os_list_folder(path, on_entry, &reader))
    read_config_file(&reader);
  list->depth--;
}

// ---- What fontconfig itself reports

// Ends the list of strings, which is NULL for lack of memory.
static void for_each_path(input_list *list, FcStrList *paths,
                          bool (*visit)(input_list *, const char *)) {
  list->complete &= paths != NULL;
  for (const FcChar8 *path = NULL; paths && (path = FcStrListNext(paths));)
    (void)visit(list, (const char *)path);
  if (paths)
    FcStrListDone(paths);
}

// A file that fontconfig has read must have been found here too.
static bool expect_listed(input_list *list, const char *path) {
  const skr_file_identity identity = skr_stamp_of(path).identity;
  return list->complete &= skr_table_get(&list->files, SKR_KEY_OF(identity)) != NULL;
}

// fontconfig notices a font by the date of its folder. One that is overwritten in place it notices
// only after `fc-cache -f`, which changes the folder of its cache.
skr_status skr_fontconfig_list_inputs(skr_env *env, FcConfig *config, uint64_t loaded_ns,
                                      skr_record_list *records, bool *complete) {
  FcChar8 *main_file = FcConfigGetFilename(config, NULL);
  input_list list = {.env = env,
                     .records = records,
                     .loaded_ns = loaded_ns,
                     .main_file = (const char *)main_file,
                     .complete = main_file != NULL};
  if (main_file) {
    follow(&list, list.main_file);
    follow_in_variable(&list, "FONTCONFIG_PATH", "fonts.conf");
    FcStrFree(main_file);
  }
  for_each_path(&list, FcConfigGetConfigFiles(config), expect_listed);
  for_each_path(&list, FcConfigGetFontDirs(config), add_input);
  for_each_path(&list, FcConfigGetCacheDirs(config), add_input);
  (void)add_input(&list, OWN_PROGRAM);
  (void)add_input(&list, LIBRARY_LIST);
  *complete = list.complete;
  skr_free(list.paths.slots);
  skr_free(list.files.slots);
  skr_arena_free(&list.arena);
  return list.status;
}
