// The public functions.

static int awl_mover(const awale *agent) {
    return (agent->first_mover + agent->ply) & 1;
}

static int awl_game_end(const awale *agent) {
    const awl_position *position = agent->line + agent->ply;
    int end = awl_end(position, awl_legal(position), agent->ply);
    if (end || AWALE_MAX_PLIES > 0) return end;
    return awl_occurs(position, agent->line, agent->ply - 2) ? AWALE_CYCLE : AWALE_PLAYING;
}

static int awl_winner(const awale *agent, int proof) {
    if (proof == AWL_UNPROVEN) return AWALE_UNDECIDED;
    return proof == 0 ? AWALE_DRAW : awl_mover(agent) ^ (proof < 0);
}

// Where a slot of the board is, as `mover` sees it.
static int awl_slot(int slot, int mover) {
    return slot < 12 ? (slot + 6 * mover) % 12 : slot ^ mover;
}

int awale_create(awale **agent, size_t bytes, uint64_t seed) {
    size_t positions = bytes / 128 + 1, evaluations = 1 << 14, nodes;
    awale *made;
    if (!agent) return AWALE_BAD_ARGUMENT;
    *agent = NULL;
    if (bytes < AWALE_MIN_BYTES) return AWALE_BAD_ARGUMENT;
    if (!(made = (awale *)AWALE_MALLOC(bytes))) return AWALE_OUT_OF_MEMORY;

    if (positions > 1 << 24) positions = 1 << 24;
    while (evaluations * sizeof(awl_evaluation) > bytes / 8) evaluations /= 2;
    memset(made, 0, sizeof *made + evaluations * sizeof(awl_evaluation));
    made->cache = (awl_evaluation *)(void *)(made + 1);
    made->line = (awl_position *)(void *)(made->cache + evaluations);
    made->nodes = (awl_node *)(void *)(made->line + positions);
    nodes = (bytes - (size_t)((char *)made->nodes - (char *)made)) / sizeof(awl_node);
    made->cache_size = (uint32_t)evaluations;
    made->max_ply = (int)positions - 1;
    made->max_nodes = (uint32_t)(nodes < 1 << 30 ? nodes : 1 << 30);
    made->random = seed;
    awl_list_set_bits(&made->set_bits);
    return awale_restart(*agent = made);
}

void awale_destroy(awale *agent) {
    if (agent) AWALE_FREE(agent);
}

int awale_restart(awale *agent) {
    int board[14];
    for (int slot = 0; slot < 14; slot++) board[slot] = slot < 12 ? AWALE_SEEDS_PER_PIT : 0;
    return awale_set_up(agent, board, AWALE_SOUTH);
}

int awale_set_up(awale *agent, const int board[14], int mover) {
    awl_position start = {{0}};
    int total = 12 * AWALE_SEEDS_PER_PIT, missing = total, lost_to_split;
    if (!agent || !board || (mover != AWALE_SOUTH && mover != AWALE_NORTH)) return AWALE_BAD_ARGUMENT;
    for (int slot = 0; slot < 14; slot++) {
        if (board[slot] < 0 || board[slot] > total) return AWALE_BAD_POSITION;
        start.seeds[awl_slot(slot, mover)] = (uint8_t)board[slot];
        missing -= board[slot];
    }
    lost_to_split = AWALE_CYCLE_SPLITS && missing == 1 && board[12] + board[13] == total - 1;
    if (missing && !lost_to_split) return AWALE_BAD_POSITION;
    agent->line[0] = start;
    agent->first_mover = mover;
    agent->ply = 0;
    agent->root = 0;
    return AWALE_OK;
}

int awale_get_state(const awale *agent, awale_state *state) {
    awl_position position;
    if (!agent || !state) return AWALE_BAD_ARGUMENT;
    position = agent->line[agent->ply];
    state->mover = awl_mover(agent);
    state->end = awl_game_end(agent);
    state->legal = state->end ? 0 : awl_legal(&position);
    state->winner = awl_winner(agent, state->end ? awl_result(awl_settle(&position, state->end)) : AWL_UNPROVEN);
    state->plies = agent->ply;
    for (int slot = 0; slot < 14; slot++)
        state->board[slot] = position.seeds[awl_slot(slot, state->mover)];
    return AWALE_OK;
}

int awale_play(awale *agent, int pit) {
    awl_position *position;
    if (!agent) return AWALE_BAD_ARGUMENT;
    if (awl_game_end(agent)) return AWALE_GAME_OVER;
    position = agent->line + agent->ply;
    if (pit < 0 || pit > 5 || !(awl_legal(position) >> pit & 1)) return AWALE_ILLEGAL_MOVE;
    if (agent->ply == agent->max_ply) return AWALE_OUT_OF_MEMORY;
    awl_move(position, pit, position + 1);
    agent->ply++;
    if (agent->root) agent->root = agent->nodes[agent->root].children[pit];
    return AWALE_OK;
}

int awale_undo(awale *agent) {
    if (!agent) return AWALE_BAD_ARGUMENT;
    if (agent->ply == 0) return AWALE_NOTHING_TO_UNDO;
    agent->ply--;
    agent->root = 0;
    return AWALE_OK;
}

static float awl_value(const awl_node *root, int best) {
    if (awl_proof(root) != AWL_UNPROVEN) return (float)awl_proof(root);
    return root->visits[best] || root->drawn >> best & 1 ? root->values[best] : root->mean;
}

static void awl_describe(const awale *agent, int best, awale_analysis *analysis) {
    const awl_node *root = agent->nodes + agent->root;
    float sum = 0;
    for (int pit = 0; pit < 6; pit++) {
        analysis->visits[pit] = root->visits[pit];
        analysis->values[pit] = root->legal >> pit & 1 ? fmaxf(root->values[pit], -1) : 0;
        sum += analysis->priors[pit] = powf(root->priors[pit], AWL_PRIOR_TEMPERATURE);
    }
    for (int pit = 0; pit < 6; pit++) analysis->priors[pit] /= sum;
    analysis->value = awl_value(root, best);
    analysis->winner = awl_winner(agent, awl_proof(root));
}

static int awl_search(awale *agent, int simulations, float temperature, int in_bursts,
                      awale_analysis *analysis) {
    awl_node *root;
    int finishers, best, made, is_greedy = !(temperature > 0);
    if (!agent || simulations < 0 || !(temperature >= 0 && temperature <= FLT_MAX))
        return AWALE_BAD_ARGUMENT;
    if (awl_game_end(agent)) return AWALE_GAME_OVER;
    finishers = awl_plant_root(agent);
    made = awl_run_simulations(agent, simulations, in_bursts);
    root = agent->nodes + agent->root;
    best = awl_most_visited(root, finishers ? finishers : awl_candidates(root));
    if (finishers && (AWALE_HAS_FORECAST || !AWALE_STOP_AT_MAJORITY))
        best = awl_best_finisher(agent, finishers, simulations);
    else if (AWALE_HAS_FORECAST && is_greedy && fabsf(awl_value(root, best)) >= AWL_SETTLED_VALUE)
        best = awl_best_rival(agent, best);
    root->chosen = (uint8_t)(best + 1);
    if (analysis) {
        analysis->simulations = made;
        awl_describe(agent, best, analysis);
    }
    if (is_greedy || (finishers && !awl_has_majority(&root->position))) return best;
    return awl_draw(agent, root, best, temperature);
}

int awale_search(awale *agent, int simulations, float temperature, awale_analysis *analysis) {
    return awl_search(agent, simulations, temperature, 0, analysis);
}

int awale_think(awale *agent, int simulations, awale_analysis *analysis) {
    return awl_search(agent, simulations, 0, 1, analysis);
}

int awale_choose(awale *agent, int level) {
    if (!agent || level < 1 || level > AWALE_LEVELS) return AWALE_BAD_ARGUMENT;
    // Visits left by earlier searches would make the level stronger.
    agent->root = 0;
    return awale_search(agent, awl_level_simulations[level - 1], awl_level_temperatures[level - 1],
                        NULL);
}

int awale_get_outcome(awale *agent, awale_outcome *outcome) {
    const awl_node *root;
    awl_forecast forecast;
    float value;
    if (!agent || !outcome) return AWALE_BAD_ARGUMENT;
    if (!AWALE_HAS_FORECAST) return AWALE_NO_FORECAST;
    if (awl_game_end(agent)) return AWALE_GAME_OVER;
    if (!agent->root || !agent->nodes[agent->root].chosen) awl_search(agent, 0, 0, 0, NULL);
    root = agent->nodes + agent->root;
    forecast = awl_forecast_after(agent, root, root->chosen - 1);
    value = awl_value(root, root->chosen - 1);
    outcome->wdl[1] = fminf(forecast.draw, 1 - fabsf(value));
    outcome->wdl[0] = fmaxf(0, (1 - outcome->wdl[1] + value) / 2);
    outcome->wdl[2] = fmaxf(0, (1 - outcome->wdl[1] - value) / 2);
    outcome->lead = forecast.lead;
    return AWALE_OK;
}

const char *awale_error_text(int code) {
    switch (code) {
    case AWALE_BAD_ARGUMENT: return "a pointer is NULL, or a number is out of its range";
    case AWALE_BAD_POSITION: return "a count is negative, or the seeds do not add up to the game's";
    case AWALE_ILLEGAL_MOVE: return "the move is not one of the legal pits, from 0 to 5";
    case AWALE_GAME_OVER: return "the game is over";
    case AWALE_NOTHING_TO_UNDO: return "no move has been played";
    case AWALE_OUT_OF_MEMORY: return "the memory cannot be allocated, or is too little for this game";
    case AWALE_NO_FORECAST: return "the model is of format 1, which knows neither draws nor leads";
    default: return code < 0 ? "unknown error" : "no error";
    }
}
