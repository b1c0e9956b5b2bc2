// Reads secrets, hides them from workers, and compares guesses with them.
#include "skserve/front/secret.h"

#include "common/files.h"
#include "skserve/os/process.h"

#include <nettle/memops.h>

#include <string.h>

enum { MAX_SECRET_BYTES = 4096 };

bool secret_take(const char *text, const char *path, const char *variable, const char *what,
                 char **secret, app_error *error) {
  app_bytes copy = {0};
  bool read = true;
  if (path)
    read = app_read_file(path, MAX_SECRET_BYTES, &copy, error);
  else if (text && !app_bytes_append(&copy, text, strlen(text)))
    read = app_fail(error, "%s", skr_status_name(SKR_ERROR_MEMORY));
  if (text)
    memset((char *)text, 'x', strlen(text));
  process_erase_variable(variable);
  *secret = copy.data;
  if (!read || !copy.data)
    return read;
  size_t length = 0;
  while (copy.data[length] > ' ' && copy.data[length] <= '~')
    length++;
  if (!length || length + strspn(copy.data + length, "\r\n") != copy.size)
    return app_fail(error, "a %s is one word of printable ASCII", what);
  copy.data[length] = 0;
  return true;
}

// The digests are compared, since they have one length.
bool secret_equals(const char *secret, const char *guess) {
  hasher one = hash_begin(), other = hash_begin();
  hash_text(&one, secret);
  hash_text(&other, guess);
  const digest wanted = hash_end(&one), given = hash_end(&other);
  return memeql_sec(&wanted, &given, sizeof given);
}
