// Hashes files, and writes digests as text.
#include "skserve/digest.h"

#include "os/file.h"

#include <nettle/base16.h>

bool hash_file(hasher *self, const char *path) {
  const int file = skr_os_open(path, SKR_OPEN_NO_WAIT);
  if (file == SKR_NO_FILE)
    return false;
  hasher contents = hash_begin();
  uint8_t chunk[1 << 16];
  ptrdiff_t count;
  while ((count = skr_os_read(file, chunk, sizeof chunk)) > 0)
    sha256_update(&contents, (size_t)count, chunk);
  skr_os_close(file);
  const digest result = hash_end(&contents);
  hash_bytes(self, &result, sizeof result);
  return count == 0;
}

void print_hex(const void *bytes, size_t size, char *text) {
  base16_encode_update(text, size, bytes);
  text[BASE16_ENCODE_LENGTH(size)] = 0;
}

void print_etag(const digest *from, char etag[ETAG_SIZE]) {
  etag[0] = '"';
  print_hex(from->bytes, ETAG_BYTES, etag + 1);
  memcpy(etag + ETAG_SIZE - 2, "\"", 2);
}
