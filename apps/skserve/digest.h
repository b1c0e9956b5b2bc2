// SHA-256 over a sequence of values, for ETags and the keys of caches.
#pragma once

#include <nettle/sha2.h>

#include <stdbool.h>
#include <string.h>

typedef struct digest {
  uint8_t bytes[SHA256_DIGEST_SIZE];
} digest;

typedef struct sha256_ctx hasher;

static inline hasher hash_begin(void) {
  hasher self;
  sha256_init(&self);
  return self;
}

static inline void hash_number(hasher *self, uint64_t number) {
  sha256_update(self, sizeof number, (const uint8_t *)&number);
}

// The size goes in too, so that "ab", "c" and "a", "bc" differ.
static inline void hash_bytes(hasher *self, const void *bytes, size_t size) {
  hash_number(self, size);
  if (size)
    sha256_update(self, size, bytes);
}

// NULL differs from "".
static inline void hash_text(hasher *self, const char *text) {
  hash_bytes(self, text, text ? strlen(text) + 1 : 0);
}

// Adds a file's contents. Returns false if it cannot be read.
bool hash_file(hasher *self, const char *path);

static inline digest hash_end(hasher *self) {
  digest result;
  sha256_digest(self, sizeof result.bytes, result.bytes);
  return result;
}

// Writes 2 * `size` digits in lower case, and a zero byte.
void print_hex(const void *bytes, size_t size, char *text);

// An ETag as it stands in a header: 128 bits in hexadecimal, between quotes.
enum { ETAG_BYTES = 16, ETAG_SIZE = 2 * ETAG_BYTES + 3 };
void print_etag(const digest *from, char etag[ETAG_SIZE]);
