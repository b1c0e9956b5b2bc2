// ETags. A tag is a hash of all that decides a picture, so it is known before anything is drawn:
//
//   the worker    its version, device, fonts and default options
//   the document  the contents of its files, and the service's style sheet
//   the request   its address and parameters
//
// No path and no time of a file goes in, so replicas that are set up alike agree on every tag.
#include "skserve/worker/worker.h"

// Reading every font would be slow, and two releases of one hardly have the same size.
static void hash_face(void *user, const skr_face_info *face) {
  worker *self = user;
  skr_file_info file = {0};
  if (face->path)
    skr_os_path_info(face->path, &file);
  hasher one = hash_begin();
  hash_text(&one, face->family);
  hash_number(&one, face->index);
  hash_number(&one, file.size);
  // fontconfig's order differs between machines. A sum does not depend on it.
  const digest part = hash_end(&one);
  for (size_t i = 0; i < sizeof part.bytes; i++)
    self->digest.bytes[i] += part.bytes[i];
  self->report.fonts++;
}

bool etag_describe_worker(worker *self) {
  if (!worker_check(self, skr_fonts_list(self->session.fonts, hash_face, self)))
    return false;
  const skr_device_info *device = skr_context_device(self->session.context);
  hasher all = hash_begin();
  hash_bytes(&all, &self->digest, sizeof self->digest);
  hash_bytes(&all, &self->config->defaults_digest, sizeof(digest));
  hash_text(&all, skr_version());
  hash_text(&all, device->kind);
  hash_text(&all, device->config);
  self->digest = hash_end(&all);
  return true;
}

bool etag_needs_picture(worker *self, const cached_document *cached) {
  hasher all = hash_begin();
  hash_bytes(&all, &self->digest, sizeof self->digest);
  hash_bytes(&all, &self->stylesheet_digest, sizeof self->stylesheet_digest);
  hash_bytes(&all, &cached->digest, sizeof cached->digest);
  hash_job(&all, &self->header, self->input.data);
  self->result.tag = hash_end(&all);

  char etag[ETAG_SIZE];
  print_etag(&self->result.tag, etag);
  if (strstr(self->header.held_etags, etag))
    self->result.status = 304;
  return self->result.status == 200;
}

static bool append_list(worker *self, const watch_list *list) {
  return !list->incomplete && list->records.size <= MAX_WATCH_BYTES / 2 &&
         (!list->records.size ||
          app_bytes_append(&self->body, list->records.data, list->records.size));
}

void etag_append_files(worker *self, const cached_document *cached) {
  const size_t before = self->body.size;
  if (document_files_grew(&cached->files)) { // the tag knows nothing of those, but the picture does
    hasher picture = hash_begin();
    hash_bytes(&picture, self->body.data, self->body.size);
    self->result.tag = hash_end(&picture);
  }
  if (append_list(self, &cached->files.paths) && append_list(self, &self->stylesheet_file))
    self->result.watch_size = self->body.size - before;
  else
    self->body.size = before;
}
