// Writes and reads the records of the font index, and tells whether a saved one still holds.
#include "text/font_index.h"

#include "os/output.h"

#include <string.h>

// The text, with its zero byte, and then the data follow it. Each is padded to 8 bytes.
typedef struct record_head {
  uint16_t kind, text_size;
  uint32_t data_size;
} record_head;

static size_t padded(size_t size) {
  return (size + 7) / 8 * 8;
}

skr_status skr_record_append(skr_env *env, skr_record_list *list, skr_record record) {
  const size_t length = record.text ? strnlen(record.text, SKR_PATH_BYTES) : 0;
  const record_head head = {.kind = (uint16_t)record.kind,
                            .text_size = (uint16_t)(length + 1),
                            .data_size = (uint32_t)record.size};
  const size_t data_at = sizeof head + padded(head.text_size), size = data_at + padded(record.size);
  SKR_TRY(skr_array_reserve(env, list, size));
  uint8_t *to = memset(list->items + list->count, 0, size);
  memcpy(to, &head, sizeof head);
  if (length)
    memcpy(to + sizeof head, record.text, length);
  if (record.size)
    memcpy(to + data_at, record.data, record.size);
  list->count += size;
  return SKR_OK;
}

bool skr_record_take(skr_font_bytes *rest, skr_record *record) {
  record_head head;
  if (rest->size < sizeof head)
    return false;
  memcpy(&head, rest->data, sizeof head);
  const size_t data_at = sizeof head + padded(head.text_size);
  if (!head.text_size || head.data_size > rest->size ||
      data_at + padded(head.data_size) > rest->size || rest->data[sizeof head + head.text_size - 1])
    return false;
  *record = (skr_record){.kind = head.kind,
                         .text = (const char *)rest->data + sizeof head,
                         .data = rest->data + data_at,
                         .size = head.data_size};
  rest->data += data_at + padded(head.data_size);
  rest->size -= data_at + padded(head.data_size);
  return true;
}

skr_input_stamp skr_stamp_of(const char *path) {
  skr_file_info info;
  (void)skr_os_path_info(path, &info);
  return (skr_input_stamp){
      .identity = info.identity, .size = info.size, .changed_ns = info.changed_ns};
}

static bool has_changed(const skr_record *input) {
  const skr_input_stamp now = skr_stamp_of(input->text);
  return input->size != sizeof now || memcmp(input->data, &now, sizeof now) != 0;
}

static bool is_whole_and_current(skr_font_bytes rest, uint64_t key) {
  skr_record record = {0};
  if (!skr_record_take(&rest, &record) || record.kind != SKR_RECORD_KEY ||
      record.size != sizeof key || memcmp(record.data, &key, sizeof key) != 0)
    return false;
  while (skr_record_take(&rest, &record))
    if (record.kind == SKR_RECORD_INPUT && has_changed(&record))
      return false;
  return record.kind == SKR_RECORD_END && rest.size == 0;
}

skr_font_bytes skr_font_index_map(const char *path, uint64_t key) {
  skr_font_bytes index = {0};
  index.data = skr_os_map(path, &index.size);
  if (is_whole_and_current(index, key))
    return index;
  skr_os_unmap(index.data, index.size);
  return (skr_font_bytes){0};
}

static bool write_whole(const skr_os_output *output, const void *bytes, size_t size) {
  return size == 0 || skr_os_output_write(output, bytes, size) == (ptrdiff_t)size;
}

void skr_font_index_save(const char *path, skr_font_bytes first, skr_font_bytes second) {
  static const struct {
    record_head head;
    char text[8];
  } end = {.head = {.kind = SKR_RECORD_END, .text_size = 1}};
  skr_os_output output;
  if (skr_os_output_open(&output, path) && write_whole(&output, first.data, first.size) &&
      write_whole(&output, second.data, second.size) && write_whole(&output, &end, sizeof end))
    (void)skr_os_output_commit(&output);
  skr_os_output_close(&output);
}
