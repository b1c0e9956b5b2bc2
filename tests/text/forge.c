// Writes the tables that FreeType and HarfBuzz need of any TrueType font.
#include "forge.h"

#include <stdlib.h>
#include <string.h>

enum { GLYPHS = 5, OUTLINE_SIZE = 34, PLAIN_TABLES = 8, MAX_TABLES = 12 };

void put_bytes(blob *to, const void *bytes, size_t size) {
  uint8_t *grown = realloc(to->data, to->size + size + 1);
  if (!grown)
    abort();
  if (size)
    memcpy(grown + to->size, bytes, size);
  *to = (blob){grown, to->size + size};
}

void put(blob *to, const char *widths, ...) {
  va_list numbers;
  va_start(numbers, widths);
  for (; *widths; widths++) {
    const uint32_t number = (uint32_t)va_arg(numbers, int);
    for (int i = *widths - '1'; i >= 0; i--)
      put_bytes(to, &(uint8_t){(uint8_t)(number >> 8 * i)}, 1);
  }
  va_end(numbers);
}

static void put_rectangle(blob *glyf, int width, int height) {
  put(glyf, "2222222", 1, 0, 0, width, height, 3, 0);
  put(glyf, "1111", 1, 1, 1, 1);
  put(glyf, "22222222", 0, 0, width, 0, 0, height, 0, -height);
}

static void make_plain_tables(font_table tables[PLAIN_TABLES]) {
  blob cmap = {0}, glyf = {0}, head = {0}, hhea = {0}, hmtx = {0}, loca = {0}, maxp = {0};
  blob name = {0};
  put(&cmap, "22224", 0, 1, 3, 10, 12);
  put(&cmap, "22444444", 12, 0, 28, 0, 1, 'a', 'd', 1);
  put_rectangle(&glyf, 1000, 1000);
  put_rectangle(&glyf, 500, 1000);
  put_rectangle(&glyf, 1000, 500);
  put(&loca, "444444", 0, 0, OUTLINE_SIZE, 2 * OUTLINE_SIZE, 3 * OUTLINE_SIZE, 3 * OUTLINE_SIZE);
  put(&head, "4444224444", 0x10000, 0, 0, 0x5F0F3CF5, 0, 1000, 0, 0, 0, 0);
  put(&head, "222222222", 0, 0, 1000, 1000, 0, 8, 2, 1, 0);
  put(&hhea, "42222222", 0x10000, 1000, 0, 0, 1000, 0, 0, 1000);
  put(&hhea, "2224422", 1, 0, 0, 0, 0, 0, 1);
  put(&hmtx, "2244", 1000, 0, 0, 0);
  put(&maxp, "4222442442", 0x10000, GLYPHS, 4, 1, 0, 0x20000, 0, 0, 0, 0);
  put(&maxp, "2", 0);
  put(&name, "222222222", 0, 1, 18, 1, 0, 0, 1, 6, 0);
  put_bytes(&name, "Forged", 6);
  const font_table plain[] = {{"cmap", cmap}, {"glyf", glyf}, {"head", head}, {"hhea", hhea},
                              {"hmtx", hmtx}, {"loca", loca}, {"maxp", maxp}, {"name", name}};
  memcpy(tables, plain, sizeof plain);
}

static int compare_tags(const void *a, const void *b) {
  return strcmp(((const font_table *)a)->tag, ((const font_table *)b)->tag);
}

blob forge_font(const font_table *more, size_t count) {
  font_table tables[MAX_TABLES];
  make_plain_tables(tables);
  memcpy(tables + PLAIN_TABLES, more, count * sizeof *more);
  count += PLAIN_TABLES;
  qsort(tables, count, sizeof *tables, compare_tags);
  blob font = {0}, body = {0};
  put(&font, "42222", 0x10000, (int)count, 0, 0, 0);
  for (size_t i = 0; i < count; i++) {
    const blob *bytes = &tables[i].bytes;
    put_bytes(&font, tables[i].tag, 4);
    put(&font, "444", 0, (int)(12 + 16 * count + body.size), (int)bytes->size);
    put_bytes(&body, bytes->data, bytes->size);
    put_bytes(&body, "\0\0", -bytes->size % 4);
    free(bytes->data);
  }
  put_bytes(&font, body.data, body.size);
  free(body.data);
  return font;
}
