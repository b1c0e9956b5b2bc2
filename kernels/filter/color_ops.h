// The operations of a filter program that compute a colour from one or two others: conversion
// between sRGB and linearRGB, feColorMatrix, feComponentTransfer and feComposite. All take and
// yield premultiplied colours.
#pragma once

#include "kernels/formats/filter.h"
#include "kernels/render/color.h"

// The layout of a float, and the bits of sqrt(1/2).
enum { MANTISSA_BITS = 23, SQRT_HALF_BITS = 0x3f3504f3 };

// pow() for vectors, as 2 ^ (exponent * log2(base)). `base` is not negative. The relative error is
// about 1e-5 times the exponent.
//
// Both steps leave whole powers of two to the exponent field of a float, so that a short series
// serves for the rest. The logarithm of a mantissa m from sqrt(1/2) to sqrt(2) is
// 2 / ln 2 * (t + t^3 / 3 + t^5 / 5 + t^7 / 7), with t = (m - 1) / (m + 1). The power of a fraction
// from -1/2 to 1/2 is the Taylor series of e ^ (fraction * ln 2).
INLINE vfloat v_power(vfloat base, float exponent) {
  if (exponent == 1)
    return base;
  const vint whole = (v_as_int(base) - SQRT_HALF_BITS) >> MANTISSA_BITS;
  const vfloat mantissa = v_as_float(v_as_int(base) - whole * (1 << MANTISSA_BITS));
  const vfloat t = (mantissa - 1.0f) / (mantissa + 1.0f), tt = t * t;
  const vfloat series = t * (2.8853901f + tt * (0.9617967f + tt * (0.5770780f + tt * 0.4121986f)));
  const vfloat logarithm = v_select(base > 0.0f, v_from_int(whole) + series, v_splat(-1e18f));
  const vfloat power = v_clamp(logarithm * exponent, -60, 60); // keeps the exponent field in range
  const vint shift = v_round(power);
  const vfloat f = (power - v_from_int(shift)) * 0.6931472f;
  const vfloat rest =
      1.0f + f * (1.0f + f * (0.5f + f * (1 / 6.0f + f * (1 / 24.0f + f * (1 / 120.0f)))));
  return v_as_float(v_as_int(rest) + shift * (1 << MANTISSA_BITS));
}

// Black is the same in both spaces, and is common, so it takes a short cut.
INLINE vcolor convert_color_space(vcolor c, bool to_linear) {
  if (!v_any(c.r + c.g + c.b > 0.0f))
    return c;
  c = color_unpremultiply(c);
  return color_premultiply(
      to_linear
          ? color_of(to_linear_light(c.r), to_linear_light(c.g), to_linear_light(c.b), c.a)
          : color_of(from_linear_light(c.r), from_linear_light(c.g), from_linear_light(c.b), c.a));
}

INLINE vfloat matrix_row(GLOBAL const float *row, vcolor c) {
  const vfloat sum = v_fma(c.a, v_splat(row[3]), v_splat(row[4]));
  return v_clamp(v_fma(c.r, v_splat(row[0]), c.g * row[1]) + v_fma(c.b, v_splat(row[2]), sum), 0,
                 1);
}

INLINE vcolor apply_matrix(GLOBAL const op_matrix *op, vcolor c) {
  c = color_unpremultiply(c);
  return color_premultiply(color_of(matrix_row(op->rows, c), matrix_row(op->rows + 5, c),
                                    matrix_row(op->rows + 10, c), matrix_row(op->rows + 15, c)));
}

// TRANSFER_POWER covers the types `gamma` and `linear` of feComponentTransfer.
OUTLINED vfloat transfer_channel(GLOBAL const op_transfer *op, int channel, vfloat value) {
  const transfer_function function = op->functions[channel];
  GLOBAL const uint32_t *values = (GLOBAL const uint32_t *)(op + 1) + function.first;
  const int32_t last = (int32_t)function.count - 1;
  value = v_clamp(value, 0, 1);
  if (function.kind == TRANSFER_POWER) {
    value = v_power(value, function.exponent) * function.factor + function.offset;
  } else if (function.kind == TRANSFER_DISCRETE) {
    // A value that belongs exactly on a step may have been rounded to just below it.
    const vint step = v_truncate((value + 2e-5f) * (float)function.count);
    value = v_as_float(vi_gather(values, vi_clamp(step, 0, last)));
  } else if (function.kind == TRANSFER_TABLE) {
    const vfloat position = value * (float)last;
    const vint below = vi_clamp(v_truncate(position), 0, last);
    value = v_mix(v_as_float(vi_gather(values, below)),
                  v_as_float(vi_gather(values, vi_clamp(below + 1, 0, last))),
                  position - v_from_int(below));
  }
  return v_clamp(value, 0, 1);
}

INLINE vcolor apply_transfer(GLOBAL const op_transfer *op, vcolor c) {
  c = color_unpremultiply(c);
  return color_premultiply(color_of(transfer_channel(op, 0, c.r), transfer_channel(op, 1, c.g),
                                    transfer_channel(op, 2, c.b), transfer_channel(op, 3, c.a)));
}

// Any Porter-Duff operator; op_numbers gives the formula.
INLINE vcolor composite(op_numbers op, vcolor top, vcolor below) {
  const vcolor sum =
      color_fma(top, below.a * op.k[1] + op.k[0], color_scale(below, top.a * op.k[3] + op.k[2]));
  return color_clamp(sum);
}

// k1 * top * below + k2 * top + k3 * below + k4.
INLINE vfloat arithmetic_channel(op_numbers op, vfloat top, vfloat below) {
  return v_fma(top, below * op.k[0] + op.k[1], below * op.k[2] + op.k[3]);
}

INLINE vcolor arithmetic(op_numbers op, vcolor top, vcolor below) {
  return color_clamp(
      color_of(arithmetic_channel(op, top.r, below.r), arithmetic_channel(op, top.g, below.g),
               arithmetic_channel(op, top.b, below.b), arithmetic_channel(op, top.a, below.a)));
}
