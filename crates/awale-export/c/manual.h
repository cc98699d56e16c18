/* An Awale (Oware) agent in one C99 header: the rules, a trained network and a tree search.
   Written by `awale export`, for the rules @@rules@@. Licence: MIT or Apache-2.0.

   Define AWALE_IMPLEMENTATION in one C or C++ file before you include this. Link libm; use -O2.

       awale *agent;
       awale_state state;
       if (awale_create(&agent, 16 << 20, seed) != AWALE_OK) return;
       while (awale_get_state(agent, &state) == AWALE_OK && state.end == AWALE_PLAYING)
           awale_play(agent, state.mover == AWALE_SOUTH ? ask_player()
                                                        : awale_choose(agent, AWALE_LEVEL));
       awale_destroy(agent);

        f e d c b a   North     An agent holds one game. A move is a pit of the mover's row, from
        A B C D E F   South     0 to 5. A board is A to F, a to f, South's store and North's.

   awale_create(&agent, bytes, seed)    A game at its start, in one allocation of `bytes`
   awale_destroy(agent)                 Frees it. NULL is fine
   awale_restart(agent)                 Starts a new game
   awale_set_up(agent, board, mover)    Starts one from a position
   awale_get_state(agent, &state)       The board, the mover, the legal moves and the result
   awale_play(agent, pit)               Plays a move, for either side
   awale_undo(agent)                    Takes one back
   awale_choose(agent, level)           Returns a move, unplayed, at a level from 1 to 10.
                                        AWALE_LEVEL is the export's, or else 10
   awale_search(agent, simulations, temperature, &analysis or NULL)
                                        The same with your own settings. It adds to earlier
                                        searches, so a few simulations in each frame make a long
                                        one. A temperature of 0 gives the best move, and 1 draws
                                        moves in proportion to their visits
   awale_think(agent, simulations, &analysis or NULL)
                                        The best move, by a search that is stronger in the same
                                        time. It too adds up: call it until your time is over
   awale_get_outcome(agent, &outcome)   The chances and the final lead, as the searches so far
                                        have them, or else as the network does
   awale_error_text(code)               A sentence for an error

   Errors are negative, and change nothing. There is no global state: agents share nothing, and
   each can be used by one thread at a time. The same seed and calls give the same moves.

   `bytes` is at least AWALE_MIN_BYTES. A game may last a ply for each 128 of them, and a full
   search tree drops its least visited branches and goes on. From 2 MB no level fills it.

   Define AWALE_API to mark the functions, as in __declspec(dllexport); AWALE_MALLOC(bytes) and
   AWALE_FREE(pointer) to allocate; AWALE_NO_SIMD to leave out the vectors of GCC and Clang, which
   outside Windows include AVX2 where the processor has it. */
