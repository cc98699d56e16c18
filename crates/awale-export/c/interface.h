#include <stddef.h>
#include <stdint.h>

#ifndef AWALE_API
#define AWALE_API extern
#endif

#ifdef __cplusplus
extern "C" {
#endif

#define AWALE_MIN_BYTES 262144
#define AWALE_LEVELS @@level_count@@
#define AWALE_LEVEL @@level@@
#define AWALE_HAS_FORECAST @@has_forecast@@

// The rules that the agent plays.
@@options@@

enum {
    AWALE_OK = 0,
    AWALE_BAD_ARGUMENT = -1,
    AWALE_BAD_POSITION = -2,
    AWALE_ILLEGAL_MOVE = -3,
    AWALE_GAME_OVER = -4,
    AWALE_NOTHING_TO_UNDO = -5,
    AWALE_OUT_OF_MEMORY = -6,
    AWALE_NO_FORECAST = -7
};

// The players, and who wins.
enum { AWALE_SOUTH, AWALE_NORTH, AWALE_DRAW, AWALE_UNDECIDED };

// Why a game is over. Only CodinGame's rules limit the plies.
enum { AWALE_PLAYING, AWALE_MAJORITY, AWALE_NO_MOVES, AWALE_CYCLE, AWALE_PLY_LIMIT };

typedef struct awale awale;

typedef struct awale_state {
    int board[14]; // In a finished game, after the seeds were swept
    int mover;     // AWALE_SOUTH or AWALE_NORTH
    int legal;     // Bit n is set if pit n may be played
    int end;       // AWALE_PLAYING, or why the game is over
    int winner;    // AWALE_UNDECIDED while the game is on
    int plies;     // The moves played
} awale_state;

typedef struct awale_analysis {
    float value;     // From -1 to 1, for the mover
    int winner;      // With best play, if that is proven; else AWALE_UNDECIDED
    int simulations; // Made by this call. A proof ends the search early
    int visits[6];   // Of each pit, with those of earlier searches and of other lines
    float values[6]; // Of each pit, for the mover; 0 if it was never tried
    float priors[6]; // The network's probabilities
} awale_analysis;

typedef struct awale_outcome {
    float wdl[3]; // The mover's chances of a win, a draw and a loss
    float lead;   // The mover's expected final lead, in seeds
} awale_outcome;

AWALE_API int awale_create(awale **agent, size_t bytes, uint64_t seed);
AWALE_API void awale_destroy(awale *agent);
AWALE_API int awale_restart(awale *agent);
AWALE_API int awale_set_up(awale *agent, const int board[14], int mover);
AWALE_API int awale_get_state(const awale *agent, awale_state *state);
AWALE_API int awale_play(awale *agent, int pit);
AWALE_API int awale_undo(awale *agent);
AWALE_API int awale_choose(awale *agent, int level);
AWALE_API int awale_search(awale *agent, int simulations, float temperature,
                           awale_analysis *analysis);
AWALE_API int awale_think(awale *agent, int simulations, awale_analysis *analysis);
AWALE_API int awale_get_outcome(awale *agent, awale_outcome *outcome);
AWALE_API const char *awale_error_text(int code);

#ifdef __cplusplus
}
#endif
