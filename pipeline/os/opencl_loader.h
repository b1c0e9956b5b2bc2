// The OpenCL ICD loader: the one library that is opened at run time, since a machine may lack it.
#pragma once

// Opens it for good. On failure it returns NULL, and `*problem` is a sentence for the user.
void *skr_opencl_loader_open(const char **problem);

// The function of that name, or NULL.
void *skr_opencl_loader_find(void *loader, const char *name);
