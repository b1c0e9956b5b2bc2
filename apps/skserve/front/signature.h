// Signed URLs, with which a page links to a card without knowing the token.
//
// The signature is HMAC-SHA256 of the path and the parameters, decoded, sorted by name, and joined
// by zero bytes. So it survives a proxy or a crawler that escapes or orders them in another way.
#pragma once

#include "skserve/config.h"

#define SIGNATURE_PARAMETER "sig"
enum { SIGNATURE_SIZE = 2 * SHA256_DIGEST_SIZE + 1, MAX_CARD_PARAMETERS = 128 };

typedef struct parameter {
  const char *name, *value;
} parameter;

// A card's query, sorted by name and without the signature. All zeros is empty.
typedef struct card_query {
  parameter items[MAX_CARD_PARAMETERS];
  size_t count;
  const char *signature; // or NULL
} card_query;

// Fails if there are too many, or the name is there already. The texts are not copied.
bool card_query_add(card_query *self, const char *name, const char *value, app_error *error);

void signature_of(const char *key, const char *path, const card_query *query,
                  char signature[SIGNATURE_SIZE]);

// Sets `*key` as secret_take() does.
bool signature_take_key(const service_config *config, char **key, app_error *error);

// Does --sign, and returns the exit status.
int signature_print_url(const service_config *config);
