// The part of POSIX's iconv that skrender uses, which Windows lacks: conversion to UTF-8.
#pragma once

#include <stddef.h>

typedef struct skr_converter *iconv_t;

iconv_t skr_iconv_open(const char *to, const char *from);
size_t skr_iconv(iconv_t converter, char **in, size_t *in_left, char **out, size_t *out_left);
int skr_iconv_close(iconv_t converter);

#define iconv_open skr_iconv_open
#define iconv skr_iconv
#define iconv_close skr_iconv_close
