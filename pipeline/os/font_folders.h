// Where fonts are installed, for a build without fontconfig.
#pragma once

// Reports each folder, the user's own first. A folder need not exist.
void skr_os_list_font_folders(void (*callback)(void *user, const char *folder), void *user);
