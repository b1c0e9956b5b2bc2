#include "base/lazy.h"

#include <dlfcn.h>
#include <string.h>

skr_status skr_lazy_open(skr_env *env, const char *soname, const char *package, const char *names,
                         void *functions) {
  void *library = dlopen(soname, RTLD_LAZY | RTLD_LOCAL | RTLD_NODELETE);
  if (!library)
    return skr_fail(env, SKR_ERROR_MISSING, "cannot load %s: install the package %s", soname,
                    package);
  char *slot = functions;
  for (; *names; names += strlen(names) + 1, slot += sizeof(void *)) {
    void *function = dlsym(library, names);
    if (!function)
      return skr_fail(env, SKR_ERROR_MISSING, "%s has no %s: install a newer %s", soname, names,
                      package);
    memcpy(slot, &function, sizeof function);
  }
  return SKR_OK;
}
