// What the network sees: the counts, and what each move wins over the next AWL_PLIES plies.
//
// Each lane of a vector plays one line of all but the last of those plies, and then tries every move.

enum { AWL_NO_MOVE = -128 };

AWL_INLINE awl_lanes awl_all(int count) {
    awl_lanes zero = {0};
    return zero + (awl_lane)count;
}

AWL_INLINE awl_lanes awl_where(awl_lanes mask, awl_lanes inside, awl_lanes outside) {
    return (inside & mask) | (outside & ~mask);
}

AWL_INLINE awl_lanes awl_sum(const awl_lanes *row) {
    return row[0] + row[1] + row[2] + row[3] + row[4] + row[5];
}

// Plays `pit` and turns the board. Returns the seeds taken, or AWL_NO_MOVE if it cannot be sown.
AWL_INLINE awl_lanes awl_play_lanes(const awl_lanes *from, awl_lanes pit, awl_lanes *to, awl_lanes *is_slam) {
    awl_lanes seeds = awl_all(0), laps = seeds, in_chain = seeds, has_excess = seeds;
    awl_lanes last, losses[6], taken;
    AWL_UNROLL
    for (int at = 0; at < 6; at++) seeds |= from[at] & AWL_IF(pit == awl_all(at));
    last = seeds;
    AWL_UNROLL
    for (int count = 8; count > 0; count /= 2) {
        awl_lanes has_more = AWL_IF(last > awl_all(11 * count));
        last -= awl_all(11 * count) & has_more;
        laps |= awl_all(count) & has_more;
    }
    // Where the last seed falls, counting on past 11.
    last += pit;
    AWL_UNROLL
    for (int at = 5; at >= 0; at--) {
        awl_lanes own = awl_all(at), other = awl_all(at + 6);
        awl_lanes is_reached = (AWL_IF(pit < own) & AWL_IF(last >= own)) | AWL_IF(last > own + 11);
        awl_lanes is_spared = AWL_IF(last >= other + awl_all(AWALE_MAX_CAPTURE_PITS));
        to[at + 6] = (from[at] + laps - is_reached) & AWL_IF(pit != own);
        to[at] = from[at + 6] + laps - AWL_IF(last >= other);
        in_chain = (in_chain | AWL_IF(last == other)) & AWL_IF((to[at] | 1) == 3);
        if (AWALE_MAX_CAPTURE_PITS == 6) is_spared = awl_all(0);
        has_excess |= in_chain & is_spared;
        losses[at] = to[at] & in_chain & ~is_spared;
    }
    taken = awl_sum(losses);
    if (!AWALE_OVER_LIMIT_LAST) taken &= ~has_excess;
    *is_slam = AWL_IF(taken == awl_sum(to)) & AWL_IF(taken > 0);
    if (!AWALE_GRAND_SLAM_CAPTURES) taken &= ~*is_slam;
    AWL_UNROLL
    for (int at = 0; at < 6; at++) to[at] -= losses[at] & AWL_IF(taken > 0);
    return awl_where(AWL_IF(seeds > ((5 - pit) & AWL_IF(awl_sum(from + 6) == 0))), taken, awl_all(AWL_NO_MOVE));
}

// The most that one move takes, or AWL_NO_MOVE. It also finds where a grand slam is illegal.
AWL_INLINE awl_lanes awl_best_capture(const awl_lanes *board, awl_lanes *bars_slam) {
    awl_lanes best = awl_all(AWL_NO_MOVE), best_of_all = best, next[12], is_slam;
    AWL_UNROLL
    for (int pit = 0; pit < 6; pit++) {
        awl_lanes taken = awl_play_lanes(board, awl_all(pit), next, &is_slam);
        best = awl_where(AWL_IF(taken > best) & ~is_slam, taken, best);
        best_of_all = awl_where(AWL_IF(taken > best_of_all), taken, best_of_all);
    }
    *bars_slam = AWALE_AVOID_GRAND_SLAM ? AWL_IF(best >= 0) : awl_all(0);
    return awl_where(*bars_slam, best, best_of_all);
}

// For each ply of each line: what its move takes, and what its mover would gain by the sweep.
typedef struct {
    awl_lane taken[AWL_LINE_PLIES + 1][AWL_LINE_ROOM], swept[AWL_LINE_PLIES + 1][AWL_LINE_ROOM];
} awl_lines;

static void awl_play_lines(const awl_position *position, awl_lines *lines) {
    for (size_t line = 0; line < AWL_LINES; line += sizeof(awl_lanes) / sizeof(awl_lane)) {
        awl_lanes board[12], next[12], pit, taken, swept, is_slam, bars_slam = awl_all(0);
        for (int at = 0; at < 12; at++) board[at] = awl_all(position->seeds[at]);
        for (int ply = 0; ply <= AWL_LINE_PLIES; ply++) {
            swept = awl_sum(board) - awl_sum(board + 6);
            if (AWALE_AVOID_GRAND_SLAM || ply == AWL_LINE_PLIES) taken = awl_best_capture(board, &bars_slam);
            if (ply < AWL_LINE_PLIES) {
                memcpy(&pit, awl_line_moves + (size_t)ply * AWL_LINE_ROOM + line, sizeof pit);
                taken = awl_play_lanes(board, pit, next, &is_slam);
                taken = awl_where(is_slam & bars_slam, awl_all(AWL_NO_MOVE), taken);
                memcpy(board, next, sizeof board);
            }
            memcpy(lines->taken[ply] + line, &taken, sizeof taken);
            memcpy(lines->swept[ply] + line, &swept, sizeof swept);
        }
    }
}

// What the mover at `ply` gains before ply `end` with best play, in the `count` lines from `line`.
static int awl_gain(const awl_lines *lines, int line, int count, int ply, int end) {
    int best = AWL_NO_MOVE, each = count > 1 ? count / 6 : 1;
    for (int at = line; at < line + count; at += each) {
        int gain = lines->taken[ply][at];
        if (gain != AWL_NO_MOVE && ply + 1 < end) gain -= awl_gain(lines, at, each, ply + 1, end);
        best = gain > best ? gain : best;
    }
    return best == AWL_NO_MOVE ? lines->swept[ply][line] : best;
}

AWL_INLINE int awl_within(int number, int least, int most) {
    return number < least ? least : number > most ? most : number;
}

AWL_INLINE int awl_class(int seeds) {
    return awl_classes[awl_within(seeds, 0, (int)sizeof awl_classes - 1)];
}

// Lists the one input of each slot that is 1, and counts them.
static int awl_encode(const awl_position *position, uint16_t *inputs) {
    int count = 0, start = 0, each = AWL_LINES / 6;
    awl_lines lines;
    for (; count < 14; count++, start += AWL_BUCKETS)
        inputs[count] = (uint16_t)(start + awl_within(position->seeds[count], 0, AWL_BUCKETS - 1));
    if (AWL_PLIES == 0) return count;
    awl_play_lines(position, &lines);
    for (int plies = AWL_PLIES < 2 ? 1 : 2; plies <= AWL_PLIES; plies++) {
        int size = plies > 2 ? 2 * AWL_LARGEST_WORTH + 2 : AWL_CLASS_COUNT * AWL_CLASS_COUNT + 1;
        for (int pit = 0; pit < 6; pit++, start += size) {
            int taken = lines.taken[0][pit * each], input = size - 1;
            if (taken != AWL_NO_MOVE) {
                int reply = plies > 1 ? awl_gain(&lines, pit * each, each, 1, plies) : 0;
                input = plies > 2 ? awl_within(taken - reply + AWL_LARGEST_WORTH, 0, size - 2)
                                  : AWL_CLASS_COUNT * awl_class(taken) + awl_class(reply);
            }
            inputs[count++] = (uint16_t)(start + input);
        }
    }
    return count;
}
