// The network, in 16-bit integers. A layer is a row of weights for each input, then one of biases,
// and a row is a multiple of 16 wide. Both ways of running it give the same numbers.

// One layer's work: `count` rows of its weights, each times its input. The first layer's inputs
// are all 1, and are left out.
typedef struct {
    const int16_t *weights, *biases, *inputs;
    const uint16_t *rows;
    int width, count;
} awl_layer;

// A product keeps its top 16 bits, and so loses half a step on average.
AWL_INLINE int16_t awl_lost_to_rounding(awl_layer layer) {
    return (int16_t)(layer.inputs ? layer.count / 2 : 0);
}

// Sixteen units. Loops of a fixed length over a local array are what compilers turn into vectors.
AWL_INLINE void awl_run_sixteen(awl_layer layer, int at, int16_t *sums) {
    int16_t block[16], lost = awl_lost_to_rounding(layer);
    for (int unit = 0; unit < 16; unit++) block[unit] = (int16_t)(layer.biases[at + unit] + lost);
    for (int term = 0; term < layer.count; term++) {
        const int16_t *row = layer.weights + layer.rows[term] * layer.width + at;
        if (layer.inputs) {
            int16_t factor = layer.inputs[layer.rows[term]];
            AWL_KEEP_LOOP
            for (int unit = 0; unit < 16; unit++)
                block[unit] = (int16_t)(block[unit] + (int16_t)(row[unit] * factor >> 16));
        } else {
            AWL_KEEP_LOOP
            for (int unit = 0; unit < 16; unit++) block[unit] = (int16_t)(block[unit] + row[unit]);
        }
    }
    memcpy(sums + at, block, sizeof block);
}

// Lists the units that the ReLU leaves on, and counts them. The rows of the others are never read.
static int awl_run_layer(const awl_layer *layer, int16_t *sums, uint16_t *active) {
    int width = layer->width, count = 0;
    for (int at = 0; at < width; at += 16) awl_run_sixteen(*layer, at, sums);
    for (int at = 0; at < width; at++) {
        active[count] = (uint16_t)at;
        count += sums[at] > 0;
    }
    return count;
}

// For each byte, the places of its set bits.
typedef struct {
    uint16_t of[256][8];
} awl_set_bits;

static void awl_list_set_bits(awl_set_bits *set_bits) {
    for (int byte = 0; byte < 256; byte++)
        for (int bit = 0, count = 0; bit < 8; bit++)
            if (byte >> bit & 1) set_bits->of[byte][count++] = (uint16_t)bit;
}

#ifdef AWL_AVX2
// `vectors` is a constant wherever this is inlined, so that the sums stay in registers.
AWL_AVX2 AWL_INLINE void awl_run_block(awl_layer layer, int at, int vectors, __m256i *sums) {
    const __m256i *biases = (const __m256i *)(const void *)(layer.biases + at);
    __m256i block[8], lost = _mm256_set1_epi16(awl_lost_to_rounding(layer));
    AWL_UNROLL
    for (int v = 0; v < vectors; v++) block[v] = _mm256_add_epi16(biases[v], lost);
    for (int term = 0; term < layer.count; term++) {
        int row = layer.rows[term];
        const __m256i *from = (const __m256i *)(const void *)(layer.weights + row * layer.width + at);
        if (layer.inputs) {
            __m256i factor = _mm256_set1_epi16(layer.inputs[row]);
            AWL_UNROLL
            for (int v = 0; v < vectors; v++)
                block[v] = _mm256_add_epi16(block[v], _mm256_mulhi_epi16(from[v], factor));
        } else {
            AWL_UNROLL
            for (int v = 0; v < vectors; v++) block[v] = _mm256_add_epi16(block[v], from[v]);
        }
    }
    AWL_UNROLL
    for (int v = 0; v < vectors; v++) sums[at / 16 + v] = block[v];
}

AWL_AVX2 static int awl_run_layer_avx2(const awl_layer *layer, int16_t *sums, uint16_t *active,
                                       const awl_set_bits *set_bits) {
    __m128i *eights = (__m128i *)(void *)sums, first = _mm_setzero_si128();
    __m256i *vectors = (__m256i *)(void *)sums;
    int width = layer->width, at = 0, count = 0;
    for (; at + 128 <= width; at += 128) awl_run_block(*layer, at, 8, vectors);
    for (; at + 96 <= width; at += 96) awl_run_block(*layer, at, 6, vectors);
    for (; at + 64 <= width; at += 64) awl_run_block(*layer, at, 4, vectors);
    for (; at + 48 <= width; at += 48) awl_run_block(*layer, at, 3, vectors);
    for (; at < width; at += 16) awl_run_block(*layer, at, 1, vectors);
    for (int eight = 0; eight < width / 8; eight++) {
        __m128i zero = _mm_setzero_si128(), on = _mm_cmpgt_epi16(eights[eight], zero);
        unsigned byte = (unsigned)_mm_movemask_epi8(_mm_packs_epi16(on, zero));
        __m128i places = _mm_loadu_si128((const __m128i *)(const void *)set_bits->of[byte]);
        _mm_storeu_si128((__m128i *)(void *)(active + count), _mm_add_epi16(places, first));
        first = _mm_add_epi16(first, _mm_set1_epi16(8));
        count += __builtin_popcount(byte);
    }
    return count;
}
#endif

// The outputs before their activations, and 0 for the heads that the model lacks.
static void awl_run_network(const awl_position *position, const awl_set_bits *set_bits,
                            float heads[AWL_OUTPUTS]) {
    AWL_ALIGNED int16_t sums[2][AWL_WIDEST];
    uint16_t rows[AWL_WIDEST + AWL_SLOTS];
    awl_layer layer = {awl_weights(), NULL, NULL, rows, 0, awl_encode(position, rows)};
    for (int depth = 0; depth < AWL_LAYERS; depth++) {
        layer.width = awl_widths[depth + 1];
        layer.biases = layer.weights + awl_widths[depth] * layer.width;
#ifdef AWL_AVX2
        if (AWL_HAS_AVX2)
            layer.count = awl_run_layer_avx2(&layer, sums[depth & 1], rows, set_bits);
        else
#endif
            layer.count = awl_run_layer(&layer, sums[depth & 1], rows);
        layer.inputs = sums[depth & 1];
        layer.weights = layer.biases + layer.width;
    }
    for (int head = 0; head < AWL_OUTPUTS; head++) heads[head] = layer.inputs[head] * awl_head_scales[head];
    (void)set_bits;
}
