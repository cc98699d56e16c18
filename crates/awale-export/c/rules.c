// The rules.

// A position as its mover sees it: own pits, the opponent's, own store, the opponent's, padding.
typedef struct {
    uint8_t seeds[16];
} awl_position;

enum { AWL_STORE = 12 };

AWL_INLINE int awl_same(const awl_position *one, const awl_position *other) {
    return memcmp(one, other, sizeof *one) == 0;
}

AWL_INLINE int awl_row_seeds(const uint8_t *row) {
    return row[0] + row[1] + row[2] + row[3] + row[4] + row[5];
}

// Plays `pit` and passes the turn. Returns whether the move was a grand slam.
AWL_INLINE int awl_move(const awl_position *from, int pit, awl_position *to) {
    awl_position sown = *from;
    uint8_t *seeds = sown.seeds;
    int last = pit, chain = 0, taken = 0, slam = 0;
    for (int left = from->seeds[pit]; left > 0; left -= last != pit) {
        last = last == 11 ? 0 : last + 1;
        seeds[last]++;
    }
    seeds[pit] = 0;

    while (last - chain >= 6 && (seeds[last - chain] | 1) == 3) chain++;
    if (chain > AWALE_MAX_CAPTURE_PITS) chain = AWALE_OVER_LIMIT_LAST ? AWALE_MAX_CAPTURE_PITS : 0;
    if (chain > 0) {
        for (int back = 0; back < chain; back++) taken += seeds[last - back];
        slam = taken == awl_row_seeds(seeds + 6);
        if (!slam || AWALE_GRAND_SLAM_CAPTURES) {
            for (int back = 0; back < chain; back++) seeds[last - back] = 0;
            seeds[AWL_STORE] = (uint8_t)(seeds[AWL_STORE] + taken);
        }
    }
    memcpy(to->seeds, seeds + 6, 6);
    memcpy(to->seeds + 6, seeds, 6);
    to->seeds[AWL_STORE] = seeds[AWL_STORE + 1];
    to->seeds[AWL_STORE + 1] = seeds[AWL_STORE];
    to->seeds[14] = to->seeds[15] = 0;
    return slam;
}

// A bit for each move that the pits allow.
AWL_INLINE int awl_legal(const awl_position *position) {
    int starving = awl_row_seeds(position->seeds + 6) == 0, moves = 0, slams = 0;
    AWL_UNROLL
    for (int pit = 0; pit < 6; pit++) moves |= (position->seeds[pit] > starving * (5 - pit)) << pit;
    for (int pit = 0; pit < 6 && AWALE_AVOID_GRAND_SLAM; pit++) {
        awl_position next;
        if (moves >> pit & 1) slams |= awl_move(position, pit, &next) << pit;
    }
    return slams == moves ? moves : moves & ~slams;
}

AWL_INLINE int awl_has_majority(const awl_position *position) {
    const uint8_t *stores = position->seeds + AWL_STORE;
    return stores[0] > 6 * AWALE_SEEDS_PER_PIT || stores[1] > 6 * AWALE_SEEDS_PER_PIT;
}

// Why the game is over in a position with these legal moves, unless it is only by a repetition.
AWL_INLINE int awl_end(const awl_position *position, int legal, int ply) {
    if (AWALE_STOP_AT_MAJORITY && awl_has_majority(position)) return AWALE_MAJORITY;
    if (AWALE_MAX_PLIES > 0 && ply >= AWALE_MAX_PLIES) return AWALE_PLY_LIMIT;
    return legal ? AWALE_PLAYING : AWALE_NO_MOVES;
}

// No position from before a capture can come back.
AWL_INLINE int awl_no_capture_since(const awl_position *earlier, const awl_position *position) {
    return earlier->seeds[AWL_STORE] + earlier->seeds[AWL_STORE + 1] ==
           position->seeds[AWL_STORE] + position->seeds[AWL_STORE + 1];
}

// Whether `position` is `line[ply]`, or an earlier one of the line with the same mover.
AWL_INLINE int awl_occurs(const awl_position *position, const awl_position *line, int ply) {
    for (; ply >= 0 && awl_no_capture_since(line + ply, position); ply -= 2)
        if (awl_same(line + ply, position)) return 1;
    return 0;
}

// Sweeps the board of a game that is over. Returns the mover's lead.
AWL_INLINE int awl_settle(awl_position *position, int end) {
    uint8_t *seeds = position->seeds, *stores = seeds + AWL_STORE;
    if (end == AWALE_NO_MOVES || end == AWALE_CYCLE) {
        int own = awl_row_seeds(seeds), other = awl_row_seeds(seeds + 6);
        if (end == AWALE_CYCLE && AWALE_CYCLE_SPLITS) own = other = (own + other) / 2;
        memset(seeds, 0, 12);
        stores[0] = (uint8_t)(stores[0] + own);
        stores[1] = (uint8_t)(stores[1] + other);
    }
    return stores[0] - stores[1];
}

// The result of ending with this lead: -1, 0 or 1.
AWL_INLINE int awl_result(int lead) {
    return (lead > 0) - (lead < 0);
}
