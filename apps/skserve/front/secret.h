// Secrets that the service is given as text or in a file: the token, and the key for signed URLs.
#pragma once

#include "common/options.h"

// Sets `*secret` to a copy that the caller frees, or to NULL if there is neither a `text` nor a
// `path`. `what` names it in a message. Workers are started with the front's arguments and
// environment, so this overwrites `text`, which lies in one of those, and the `variable`.
bool secret_take(const char *text, const char *path, const char *variable, const char *what,
                 char **secret, app_error *error);

// Compares in constant time, so that timing does not reveal how much of a guess was right.
bool secret_equals(const char *secret, const char *guess);
