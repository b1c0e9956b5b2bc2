// skserve is one front process, which speaks HTTP and never looks into a document, and resident
// workers, which draw. A worker is this same program, started with WORKER_FLAG before its options.
#include "skserve/front/server.h"
#include "skserve/front/signature.h"
#include "skserve/worker/worker.h"

#include "common/program.h"

#include <string.h>

int main(int argc, char **argv) {
  const bool is_worker = argc > 1 && strcmp(argv[1], WORKER_FLAG) == 0;
  service_config config;
  const int status = config_read(&config, argc - is_worker, argv + is_worker);
  if (status != APP_GO_ON)
    return status;
  if (config.url_to_sign)
    return signature_print_url(&config);
  return is_worker ? worker_run(&config) : server_run(&config, argc, argv);
}
