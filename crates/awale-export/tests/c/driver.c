// Answers each command on its input with a line of numbers, through the agent's public functions.
// Only `inputs` looks inside.

#ifdef BOT
#define main bot_main
#include "bot.c"
#undef main
#else
#include "awale.h"
#ifdef ANY_RULES
// The options become variables, so that one build plays every rule set.
static int options[7] = {4};
#undef AWALE_SEEDS_PER_PIT
#undef AWALE_MAX_CAPTURE_PITS
#undef AWALE_OVER_LIMIT_LAST
#undef AWALE_GRAND_SLAM_CAPTURES
#undef AWALE_AVOID_GRAND_SLAM
#undef AWALE_CYCLE_SPLITS
#undef AWALE_STOP_AT_MAJORITY
#define AWALE_SEEDS_PER_PIT options[0]
#define AWALE_MAX_CAPTURE_PITS options[1]
#define AWALE_OVER_LIMIT_LAST options[2]
#define AWALE_GRAND_SLAM_CAPTURES options[3]
#define AWALE_AVOID_GRAND_SLAM options[4]
#define AWALE_CYCLE_SPLITS options[5]
#define AWALE_STOP_AT_MAJORITY options[6]
#endif
#define AWALE_IMPLEMENTATION
#include "awale.h"
#endif

#include <assert.h>
#include <stdio.h>

static int number(void) {
    int read, count = scanf("%d", &read);
    assert(count == 1);
    return read;
}

// Mixes the state into a digest, after trying every move that it does not allow.
static uint32_t digest_state(awale *agent, uint32_t digest) {
    awale_state state;
    int fields[sizeof state / sizeof(int)];
    assert(awale_get_state(agent, &state) == AWALE_OK);
    for (int pit = 0; pit < 6; pit++)
        if (!(state.legal >> pit & 1))
            assert(awale_play(agent, pit) == (state.end ? AWALE_GAME_OVER : AWALE_ILLEGAL_MOVE));
    memcpy(fields, &state, sizeof state);
    for (size_t at = 0; at < sizeof state / sizeof(int); at++)
        digest = digest * 31 + (uint32_t)fields[at];
    return digest;
}

// Sets a game up and plays its moves. Prints a digest of every state on the way.
static void game(awale *agent) {
    int board[14];
    uint32_t digest;
    for (int slot = 0; slot < 14; slot++) board[slot] = number();
    assert(awale_set_up(agent, board, number()) == AWALE_OK);
    digest = digest_state(agent, 0);
    for (int moves = number(); moves > 0; moves--) {
        int pit = number();
        assert(awale_play(agent, pit) == AWALE_OK && awale_undo(agent) == AWALE_OK);
        assert(awale_play(agent, pit) == AWALE_OK);
        digest = digest_state(agent, digest);
    }
    printf("%lu", (unsigned long)digest);
}

static void search(awale *agent, int in_bursts) {
    awale_analysis found;
    int pit = in_bursts ? awale_think(agent, number(), &found) : awale_search(agent, number(), 0, &found);
    assert(pit >= 0);
    printf("%d %d %d %.9g", pit, found.winner, found.simulations, (double)found.value);
    for (pit = 0; pit < 6; pit++) printf(" %d", found.visits[pit]);
    for (pit = 0; pit < 6; pit++) printf(" %.9g", (double)found.priors[pit]);
}

static void inputs(const awale *agent) {
    uint16_t active[AWL_SLOTS];
    int count = awl_encode(agent->line + agent->ply, active);
    for (int slot = 0; slot < count; slot++) printf("%d ", active[slot]);
}

static void outcome(awale *agent) {
    awale_outcome found;
    int code = awale_get_outcome(agent, &found);
    printf("%d", code);
    for (int at = 0; at < 4 && code == AWALE_OK; at++) printf(" %.9g", (double)(at < 3 ? found.wdl[at] : found.lead));
}

int main(void) {
    awale *agent = NULL;
    char command[16];
#ifdef BOT
    awl_unpack();
#endif
    while (scanf("%15s", command) == 1) {
        if (!strcmp(command, "create")) {
            awale_destroy(agent);
            assert(awale_create(&agent, (size_t)number(), 1) == AWALE_OK);
        }
#ifdef ANY_RULES
        for (int at = 0; at < 7 && !strcmp(command, "rules"); at++) options[at] = number();
#endif
        if (!strcmp(command, "game")) game(agent);
        if (!strcmp(command, "search")) search(agent, 0);
        if (!strcmp(command, "think")) search(agent, 1);
        if (!strcmp(command, "inputs")) inputs(agent);
        if (!strcmp(command, "outcome")) outcome(agent);
        if (!strcmp(command, "play")) assert(awale_play(agent, number()) == AWALE_OK);
        if (!strcmp(command, "choose")) {
            int level = number();
            for (int times = number(); times > 0; times--) printf("%d ", awale_choose(agent, level));
        }
        printf("\n");
        fflush(stdout);
    }
    awale_destroy(agent);
    return 0;
}
