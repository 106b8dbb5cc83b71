/// Many cells at a time, a byte each. A comparison gives a mask, whose lanes are all ones or zero.
///
/// There are sixteen lanes, unless a file that is built for AVX2 or AVX-512 defines BYTE_LANES first.
#ifndef KILN_SIM_LANES_H
#define KILN_SIM_LANES_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#ifdef __SSE4_1__
#include <immintrin.h>
#endif

#ifndef BYTE_LANES
#define BYTE_LANES 16
#endif

/// Whether this processor can run the files that are built for AVX-512.
static inline bool has_64_lanes(void) {
#ifdef __x86_64__
    return __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl");
#else
    return false;
#endif
}

typedef int8_t byte_lanes __attribute__((vector_size(BYTE_LANES)));
typedef uint8_t unsigned_lanes __attribute__((vector_size(BYTE_LANES)));

#if BYTE_LANES == 64
typedef uint64_t lane_bits;
typedef __m512i native_lanes;
#define NATIVE(operation) _mm512_##operation
#elif BYTE_LANES == 32
typedef uint32_t lane_bits;
typedef __m256i native_lanes;
#define NATIVE(operation) _mm256_##operation
#else
typedef uint32_t lane_bits;
typedef byte_lanes bytes16;
#ifdef __SSE4_1__
typedef __m128i native_lanes;
#define NATIVE(operation) _mm_##operation
#endif
#endif

static inline byte_lanes bytes_load(const void *from) {
    byte_lanes value;
    memcpy(&value, from, sizeof value);
    return value;
}

static inline void bytes_store(void *to, byte_lanes value) {
    memcpy(to, &value, sizeof value);
}

static inline byte_lanes bytes_all(int value) {
    return (byte_lanes){0} + (int8_t)value;
}

#ifdef __SSE4_1__
#define BY_LANE(intrinsic, expression) return (byte_lanes)NATIVE(intrinsic)((native_lanes)a, (native_lanes)b)
#else
#define BY_LANE(intrinsic, expression) \
    byte_lanes result; \
    for (int i = 0; i < BYTE_LANES; i++) \
        result[i] = (int8_t)(expression); \
    return result
#endif

static inline int saturate_byte(int value) {
    return value < INT8_MIN ? INT8_MIN : value > INT8_MAX ? INT8_MAX : value;
}

static inline byte_lanes bytes_min(byte_lanes a, byte_lanes b) {
    BY_LANE(min_epi8, a[i] < b[i] ? a[i] : b[i]);
}

static inline byte_lanes bytes_max(byte_lanes a, byte_lanes b) {
    BY_LANE(max_epi8, a[i] > b[i] ? a[i] : b[i]);
}

/// These two stop at the ends of the range.
static inline byte_lanes bytes_add(byte_lanes a, byte_lanes b) {
    BY_LANE(adds_epi8, saturate_byte(a[i] + b[i]));
}

static inline byte_lanes bytes_subtract(byte_lanes a, byte_lanes b) {
    BY_LANE(subs_epi8, saturate_byte(a[i] - b[i]));
}

/// Of lanes without sign, rounded up.
static inline byte_lanes bytes_mean(byte_lanes a, byte_lanes b) {
    BY_LANE(avg_epu8, ((uint8_t)a[i] + (uint8_t)b[i] + 1) >> 1);
}

/// `a` with the sign of `b`, and zero where that is.
static inline byte_lanes bytes_signed(byte_lanes a, byte_lanes b) {
#if BYTE_LANES == 64
    __m512i zero = _mm512_setzero_si512(),
            kept = _mm512_maskz_mov_epi8(_mm512_test_epi8_mask((__m512i)b, (__m512i)b), (__m512i)a);
    return (byte_lanes)_mm512_mask_sub_epi8(kept, _mm512_movepi8_mask((__m512i)b), zero, kept);
#else
    BY_LANE(sign_epi8, b[i] < 0 ? -a[i] : b[i] > 0 ? a[i] : 0);
#endif
}

/// Each sixteen lanes take, by turns, from the lower or the upper halves of those of `a` and `b`.
static inline byte_lanes bytes_zip_low(byte_lanes a, byte_lanes b) {
    BY_LANE(unpacklo_epi8, (i % 2 ? b : a)[i / 2]);
}

static inline byte_lanes bytes_zip_high(byte_lanes a, byte_lanes b) {
    BY_LANE(unpackhi_epi8, (i % 2 ? b : a)[8 + i / 2]);
}

/// The same, but a whole half at a time.
static inline byte_lanes bytes_low_halves(byte_lanes a, byte_lanes b) {
    BY_LANE(unpacklo_epi64, (i / 8 ? b : a)[i % 8]);
}

static inline byte_lanes bytes_high_halves(byte_lanes a, byte_lanes b) {
    BY_LANE(unpackhi_epi64, (i / 8 ? b : a)[8 + i % 8]);
}

/// Loads each sixteen lanes from `stride` bytes after the last.
static inline byte_lanes bytes_load_parts(const void *from, size_t stride) {
#if BYTE_LANES == 16
    (void)stride;
    return bytes_load(from);
#else
    const char *first = from;
    __m256i low = _mm256_loadu2_m128i((const void *)(first + stride), from);
#if BYTE_LANES == 32
    return (byte_lanes)low;
#else
    __m256i high =
        _mm256_loadu2_m128i((const void *)(first + 3 * stride), (const void *)(first + 2 * stride));
    return (byte_lanes)_mm512_inserti64x4(_mm512_castsi256_si512(low), high, 1);
#endif
#endif
}

static inline void bytes_store_parts(void *to, size_t stride, byte_lanes value) {
    for (size_t i = 0; i < BYTE_LANES / 16; i++)
        memcpy((char *)to + i * stride, (const char *)&value + 16 * i, 16);
}

/// The lanes, among the same sixteen of `a`, that `b` names by its low four bits, and zero where `b` is
/// negative.
static inline byte_lanes bytes_pick(byte_lanes a, byte_lanes b) {
    BY_LANE(shuffle_epi8, b[i] < 0 ? 0 : a[b[i] & 15]);
}

static inline byte_lanes bytes_select(byte_lanes mask, byte_lanes chosen, byte_lanes otherwise) {
    return (mask & chosen) | (~mask & otherwise);
}

static inline byte_lanes bytes_shift_down(byte_lanes value, int bits) {
    return (byte_lanes)((unsigned_lanes)value >> bits);
}

/// Divides by a power of two, towards zero.
static inline byte_lanes bytes_divide(byte_lanes value, int bits) {
    return bytes_signed(bytes_shift_down(bytes_signed(value, value), bits), value);
}

/// A bit for each lane of a mask.
static inline lane_bits bytes_to_bits(byte_lanes mask) {
#if BYTE_LANES == 64
    return _mm512_movepi8_mask((__m512i)mask);
#elif defined(__SSE4_1__)
    return (lane_bits)NATIVE(movemask_epi8)((native_lanes)mask);
#else
    unsigned bits = 0;
    for (int i = 0; i < BYTE_LANES; i++)
        bits |= (unsigned)(mask[i] < 0) << i;
    return bits;
#endif
}

/// The reverse.
static inline byte_lanes bytes_from_bits(uint64_t bits) {
    typedef uint64_t words __attribute__((vector_size(BYTE_LANES)));
    const uint64_t ones = 0x0101010101010101U;
    const uint64_t bytes_of_bits[8] = {0, ones, 2 * ones, 3 * ones, 4 * ones, 5 * ones, 6 * ones, 7 * ones};
    const byte_lanes bit = (byte_lanes)((words){0} + 0x8040201008040201U);
    return (bytes_pick((byte_lanes)((words){0} + bits), bytes_load(bytes_of_bits)) & bit) == bit;
}

/// Looks each lane up in a table, where none is `count` or more. The table has whole rows of sixteen.
static inline byte_lanes bytes_look_up(const void *table, int count, byte_lanes index) {
    byte_lanes found = {0};
    for (int row = 0; row < count; row += 16) {
        // An index outside the row ends up negative, and picks nothing.
        byte_lanes within = index ^ bytes_all(row);
        found |= bytes_pick(bytes_load_parts((const int8_t *)table + row, 0), within | (within > 15));
    }
    return found;
}

#endif
