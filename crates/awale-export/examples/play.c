// Plays you, as South, against the exported agent.
//
//     awale export builtin --format c --out awale.h
//     cc -O2 -I. play.c -o play -lm && ./play 5

#include <stdio.h>
#include <time.h>

#define AWALE_IMPLEMENTATION
#include "awale.h"

static void show(const awale_state *state) {
    printf("\n  f  e  d  c  b  a\n");
    for (int pit = 11; pit >= 6; pit--) printf("%3d", state->board[pit]);
    printf("   North %d\n", state->board[13]);
    for (int pit = 0; pit < 6; pit++) printf("%3d", state->board[pit]);
    printf("   South %d\n  A  B  C  D  E  F\n", state->board[12]);
}

int main(int argc, char **argv) {
    static const char *const results[] = {"South wins", "North wins", "A draw", "Unfinished"};
    int level = argc > 1 ? atoi(argv[1]) : AWALE_LEVEL;
    awale *agent;
    awale_state state;
    if (awale_create(&agent, 4 << 20, (uint64_t)time(NULL)) != AWALE_OK) return 1;

    while (awale_get_state(agent, &state) == AWALE_OK && state.end == AWALE_PLAYING) {
        int pit, code;
        if (state.mover == AWALE_SOUTH) {
            char letter;
            show(&state);
            printf("Your move: ");
            fflush(stdout);
            if (scanf(" %c", &letter) != 1) break;
            pit = letter - (letter >= 'a' ? 'a' : 'A');
        } else if ((pit = awale_choose(agent, level)) >= 0) {
            printf("North plays %c\n", 'a' + pit);
        } else {
            printf("Level %d: %s\n", level, awale_error_text(pit));
            break;
        }
        if ((code = awale_play(agent, pit)) != AWALE_OK) printf("%s\n", awale_error_text(code));
    }
    show(&state);
    printf("%s\n", results[state.winner]);
    awale_destroy(agent);
    return state.end == AWALE_PLAYING;
}
