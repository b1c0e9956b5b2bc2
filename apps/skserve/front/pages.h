// The playground's files, which are built into the program.
#pragma once

typedef struct page {
  const char *path, *type, *text;
} page;

// NULL if no file has that path.
const page *page_find(const char *path);
