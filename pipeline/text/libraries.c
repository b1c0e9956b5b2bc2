// Starts FreeType, with an allocator that counts towards the context's memory limit.
#include "text/libraries.h"

#include "base/memory.h"

static void *reallocate(FT_Memory memory, long old_size, long size, void *block) {
  (void)old_size;
  skr_font_libraries *libraries = memory->user;
  void *moved = skr_realloc(libraries->env, block, (size_t)size, 1);
  libraries->out_of_memory |= !moved;
  return moved;
}

static void *allocate(FT_Memory memory, long size) {
  return reallocate(memory, 0, size, NULL);
}

static void release(FT_Memory memory, void *block) {
  (void)memory;
  skr_free(block);
}

skr_status skr_check_freetype(skr_font_libraries *libraries) {
  if (!libraries->out_of_memory)
    return SKR_OK;
  libraries->out_of_memory = false;
  return skr_memory_failure(libraries->env);
}

skr_status skr_font_libraries_open(skr_font_libraries *libraries) {
  if (libraries->freetype)
    return SKR_OK;
  libraries->memory = (struct FT_MemoryRec_){
      .user = libraries, .alloc = allocate, .free = release, .realloc = reallocate};
  if (FT_New_Library(&libraries->memory, &libraries->freetype))
    libraries->out_of_memory = true;
  else
    FT_Add_Default_Modules(libraries->freetype);
  const skr_status status = skr_check_freetype(libraries);
  if (status != SKR_OK)
    skr_font_libraries_close(libraries);
  return status;
}

void skr_font_libraries_close(skr_font_libraries *libraries) {
  if (libraries->freetype)
    FT_Done_Library(libraries->freetype);
  libraries->freetype = NULL;
}
