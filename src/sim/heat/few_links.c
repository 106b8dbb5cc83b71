#include "sim/heat/few_links.h"

#ifdef __x86_64__
#include <immintrin.h>

static void add_material(few_links *self, kiln_material material) {
    int last = self->count++;
    self->materials[last] = material;
    for (int i = 0; i <= last; i++) {
        self->among[i][last] = self->all[pair_index(self->materials[i], material)];
        self->among[last][i] = self->all[pair_index(material, self->materials[i])];
    }
}

/// Gives each pair's place in `among`. False if there is no room for its materials.
static bool find_places(few_links *self, const kiln_material *first, const kiln_material *second,
                        __m512i *places) {
    __m512i a = _mm512_loadu_si512(first), b = _mm512_loadu_si512(second), unknown = _mm512_set1_epi8(-1);
    __m512i rows = unknown, columns = unknown, number = _mm512_setzero_si512();
    for (int i = 0;; i++) {
        if (i == self->count) {
            uint64_t new_a = _mm512_movepi8_mask(rows), new_b = _mm512_movepi8_mask(columns);
            if (!(new_a | new_b))
                break;
            if (i == FEW_MATERIALS)
                return false;
            add_material(self, new_a ? first[__builtin_ctzll(new_a)] : second[__builtin_ctzll(new_b)]);
        }
        __m512i material = _mm512_set1_epi8((char)self->materials[i]);
        rows = _mm512_mask_mov_epi8(rows, _mm512_cmpeq_epi8_mask(a, material), number);
        columns = _mm512_mask_mov_epi8(columns, _mm512_cmpeq_epi8_mask(b, material), number);
        number = _mm512_sub_epi8(number, unknown);
    }
    *places = _mm512_or_si512(_mm512_slli_epi16(rows, __builtin_ctz(FEW_MATERIALS)), columns);
    return true;
}

static __m512i pick(const few_links *self, __m128i places) {
    const __m512i *table = (const __m512i *)self->among;
    __m512i wide = _mm512_cvtepu8_epi32(places);
    return _mm512_mask_blend_epi32(_mm512_test_epi32_mask(wide, _mm512_set1_epi32(32)),
                                   _mm512_permutex2var_epi32(table[0], wide, table[1]),
                                   _mm512_permutex2var_epi32(table[2], wide, table[3]));
}

bool few_links_look_up(few_links *self, const kiln_material *first, const kiln_material *second, int count,
                       uint32_t *links) {
    union {
        __m512i all;
        __m128i quarters[4];
    } places;
    int done = 0;
    for (; done < count && find_places(self, first + done, second + done, &places.all);
         done += FEW_LINKS_LANES)
        for (size_t i = 0; i < 4; i++)
            _mm512_storeu_si512(links + done + 16 * i, pick(self, places.quarters[i]));
    return done == count;
}
#else
bool few_links_look_up(few_links *self, const kiln_material *first, const kiln_material *second, int count,
                       uint32_t *links) {
    (void)self, (void)first, (void)second, (void)count, (void)links;
    return false;
}
#endif
