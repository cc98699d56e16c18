// PUCT with proven wins, draws and losses. It is a tree and not a graph: a node has one path from
// the start of the game, so a repetition, and every proof built on one, is exact.
//
// A long search goes in bursts: a move keeps it for a share of the visits that it has had, and takes
// their values all at once. A position that another line has reached then starts as that node's twin.

// The value of a move that is illegal or proven lost, which no exploration makes up for.
#define AWL_NEVER (-1e9f)

// A proof is -1, 0 or 1 for the mover, or this.
enum { AWL_UNPROVEN = 2 };

// No twin starts from more visits than this, so that its own can still be counted.
enum { AWL_MOST_INHERITED = 1 << 24 };

// The chance of a draw, and the mover's expected final lead.
typedef struct {
    float draw, lead;
} awl_forecast;

typedef struct {
    awl_position position;
    float priors[6], value;
    awl_forecast forecast;
    // A node that may hold the position, or 0.
    uint32_t node;
} awl_evaluation;

typedef struct {
    // For each pit, padded to whole vectors. A value is the mover's, and 0 before the first visit.
    float priors[8], values[8];
    int32_t visits[8];
    awl_position position;
    // Indices of nodes, where 0 is none. A child comes after its parent.
    uint32_t children[6], parent;
    // The mean of the network's value and of every value found below.
    float mean;
    awl_forecast forecast;
    int32_t total_visits;
    // The simulations that the move `next` is to have and has had in this burst, and their values.
    int32_t burst_length, burst_visits;
    float burst_total;
    // The lead after each move that was proven without a node.
    int8_t final_leads[6];
    // Sets of moves.
    uint8_t legal, won, drawn, lost;
    // The move that the next simulation takes from here.
    uint8_t next;
    // One more than the best move, once this node has been searched as the root.
    uint8_t chosen;
    // While the tree is compacted: one more than the move that leads here, if this node stays.
    uint8_t kept_by;
} awl_node;

struct awale {
    // The game's positions up to `ply`, before any sweep, and who moved in the first.
    awl_position *line;
    int ply, max_ply, first_mover;
    awl_node *nodes;
    uint32_t root, node_count, max_nodes;
    // A power of two of the latest evaluations, for positions that several lines reach.
    awl_evaluation *cache;
    uint32_t cache_size;
    uint64_t random;
    awl_set_bits set_bits;
};

// Where the next simulation starts, and the number of its first move.
typedef struct {
    uint32_t node;
    int ply;
} awl_cursor;

AWL_INLINE awl_evaluation *awl_cache_entry(awale *agent, const awl_position *position) {
    uint64_t halves[2], key;
    memcpy(halves, position, sizeof halves);
    key = halves[0] * UINT64_C(0x9E3779B97F4A7C15);
    key = ((key << 29 | key >> 35) ^ halves[1]) * UINT64_C(0xD6E8FEB86659FD93);
    return agent->cache + (key >> 44 & (agent->cache_size - 1));
}

AWL_INLINE awl_evaluation *awl_evaluate(awale *agent, const awl_position *position, int legal) {
    awl_evaluation *entry = awl_cache_entry(agent, position);
    const uint8_t *seeds = position->seeds;
    float heads[AWL_OUTPUTS], highest = -FLT_MAX, sum = 0;
    if (awl_same(&entry->position, position)) return entry;

    awl_run_network(position, &agent->set_bits, heads);
    for (int pit = 0; pit < 6; pit++)
        if (legal >> pit & 1) highest = heads[pit] > highest ? heads[pit] : highest;
    for (int pit = 0; pit < 6; pit++) {
        float exponent = (heads[pit] - highest) / AWL_PRIOR_TEMPERATURE;
        sum += entry->priors[pit] = legal >> pit & 1 ? expf(exponent > -40 ? exponent : -40) : 0;
    }
    for (int pit = 0; pit < 6; pit++) entry->priors[pit] /= sum;
    entry->value = 1 - 2 / (expf(2 * heads[AWL_VALUE]) + 1);
    entry->forecast.draw = entry->forecast.lead = 0;
    if (AWALE_HAS_FORECAST) {
        int lead = seeds[AWL_STORE] - seeds[AWL_STORE + 1];
        float in_play = (float)(awl_row_seeds(seeds) + awl_row_seeds(seeds + 6)), gain = AWL_SEEDS * heads[AWL_GAIN];
        entry->forecast.draw = 1 / (1 + expf(-heads[AWL_DRAW]));
        entry->forecast.lead = (float)lead + (gain > in_play ? in_play : gain > -in_play ? gain : -in_play);
    }
    entry->position = *position;
    entry->node = 0;
    return entry;
}

AWL_INLINE void awl_select(awl_node *node) {
    float scores[8], best, untried = node->mean - AWL_FIRST_PLAY_REDUCTION;
    float reach = AWL_EXPLORATION * sqrtf((float)node->total_visits + 1);
    int next = 0;
    for (int pit = 0; pit < 8; pit++) {
        float bonus = node->priors[pit] * reach / ((float)node->visits[pit] + 1);
        scores[pit] = node->values[pit] + (node->visits[pit] ? 0 : untried) + bonus;
    }
    best = scores[0];
    AWL_UNROLL
    for (int pit = 1; pit < 6; pit++) {
        next = scores[pit] > best ? pit : next;
        best = scores[pit] > best ? scores[pit] : best;
    }
    node->next = (uint8_t)next;
}

// A twin takes the visits and values, which are guesses, and no proof, which may rest on a
// repetition that only the other line has.
AWL_INLINE void awl_make_twin(awl_node *node, const awl_node *known) {
    for (int pit = 0; pit < 6; pit++) {
        // Without its proof, a lost move could be played for its many visits.
        int is_lost = known->lost >> pit & 1;
        node->values[pit] = is_lost ? -1 : known->values[pit];
        node->total_visits += node->visits[pit] = is_lost ? 1 : known->visits[pit];
    }
    node->mean = known->mean;
}

AWL_INLINE uint32_t awl_add_node(awale *agent, const awl_position *position, int legal, int in_bursts) {
    awl_evaluation *evaluation = awl_evaluate(agent, position, legal);
    awl_node *node = agent->nodes + agent->node_count;
    const awl_node *known = agent->nodes + evaluation->node;
    memset(node, 0, sizeof *node);
    memcpy(node->priors, evaluation->priors, sizeof evaluation->priors);
    for (int pit = 0; pit < 6; pit++) node->values[pit] = (float)(~legal >> pit & 1) * AWL_NEVER;
    node->position = *position;
    node->mean = evaluation->value;
    node->forecast = evaluation->forecast;
    node->legal = (uint8_t)legal;
    if (in_bursts && evaluation->node && known < node && awl_same(&known->position, position) &&
        known->total_visits <= AWL_MOST_INHERITED)
        awl_make_twin(node, known);
    if (!node->total_visits) evaluation->node = agent->node_count;
    awl_select(node);
    return agent->node_count++;
}

AWL_INLINE int awl_proof(const awl_node *node) {
    if (node->won) return 1;
    return (node->drawn | node->lost) != node->legal ? AWL_UNPROVEN : node->drawn ? 0 : -1;
}

AWL_INLINE void awl_prove(awl_node *node, int pit, int proof) {
    uint8_t *set = proof > 0 ? &node->won : proof == 0 ? &node->drawn : &node->lost;
    *set = (uint8_t)(*set | 1 << pit);
    node->values[pit] = proof < 0 ? AWL_NEVER : (float)proof;
}

// Whether `position`, a move on from node `from`, occurs on the way there or earlier in the game.
AWL_INLINE int awl_repeats(const awale *agent, uint32_t from, const awl_position *position) {
    int other_mover = 1;
    for (; from != agent->root; from = agent->nodes[from].parent, other_mover ^= 1) {
        const awl_position *earlier = &agent->nodes[from].position;
        if (!awl_no_capture_since(earlier, position)) return 0;
        if (awl_same(earlier, position) && !other_mover) return 1;
    }
    return awl_occurs(position, agent->line, agent->ply - other_mover);
}

// Plays `pit` in node `from`, as move number `ply`. Returns its player's result if that is then
// certain, and notes the lead.
AWL_INLINE int awl_try(awale *agent, uint32_t from, int pit, int ply, awl_position *next,
                       int *legal) {
    int end, lead;
    awl_move(&agent->nodes[from].position, pit, next);
    *legal = awl_legal(next);
    end = awl_end(next, *legal, ply);
    if (!end && AWALE_MAX_PLIES == 0 && awl_repeats(agent, from, next)) end = AWALE_CYCLE;
    if (!end && (AWALE_STOP_AT_MAJORITY || !awl_has_majority(next))) return AWL_UNPROVEN;
    lead = -awl_settle(next, end);
    agent->nodes[from].final_leads[pit] = (int8_t)lead;
    return awl_result(lead);
}

// Adds `count` values that come to `total`, which make `all`. Means forget beyond a million visits:
// a smaller step would be lost to rounding.
AWL_INLINE float awl_mean(float mean, float total, int32_t count, int32_t all) {
    return mean + (total - mean * (float)count) / (float)(all < 1 << 20 ? all : 1 << 20);
}

// Goes down to a move that is new or a proven draw, and begins a burst at each on the way.
AWL_INLINE awl_node *awl_descend(awale *agent, awl_cursor *cursor, int in_bursts) {
    for (;; cursor->ply++) {
        awl_node *node = agent->nodes + cursor->node;
        int32_t length = in_bursts ? 1 + node->visits[node->next] / AWL_VISITS_PER_SIMULATION : 1;
        node->burst_length = length < AWL_LONGEST_BURST ? length : AWL_LONGEST_BURST;
        node->burst_visits = 0;
        node->burst_total = 0;
        if (!node->children[node->next] || node->drawn >> node->next & 1) return node;
        cursor->node = node->children[node->next];
    }
}

// Records the node's burst, or else the `proof` that ended it. Returns the proof of the move above.
AWL_INLINE int awl_end_burst(awl_node *node, int proof) {
    int32_t pit = node->next, count = node->burst_visits;
    node->visits[pit] += count;
    node->total_visits += count;
    if (proof == AWL_UNPROVEN) {
        node->values[pit] = awl_mean(node->values[pit], node->burst_total, count, node->visits[pit]);
    } else {
        node->burst_total = (float)(proof * count);
        awl_prove(node, pit, proof);
        proof = awl_proof(node) == AWL_UNPROVEN ? AWL_UNPROVEN : -awl_proof(node);
    }
    node->mean = awl_mean(node->mean, node->burst_total, count, node->total_visits + 1);
    awl_select(node);
    return proof;
}

// Makes a simulation, and ends the bursts that it completes: all of them, if it `is_last`.
AWL_INLINE void awl_simulate(awale *agent, awl_cursor *cursor, int in_bursts, int is_last) {
    awl_node *nodes = agent->nodes, *node = awl_descend(agent, cursor, in_bursts), *above;
    int proof = 0, legal;
    awl_position next;
    if (!(node->drawn >> node->next & 1))
        proof = awl_try(agent, cursor->node, node->next, cursor->ply, &next, &legal);
    if (proof == AWL_UNPROVEN) {
        uint32_t child = node->children[node->next] = awl_add_node(agent, &next, legal, in_bursts);
        nodes[child].parent = cursor->node;
        node->burst_total = -nodes[child].mean;
    }
    for (node->burst_visits = 1;; cursor->node = node->parent, cursor->ply--, node = above) {
        proof = awl_end_burst(node, proof);
        if (cursor->node == agent->root) return;
        above = nodes + node->parent;
        above->burst_visits += node->burst_visits;
        above->burst_total -= node->burst_total;
        if (proof == AWL_UNPROVEN && !is_last && above->burst_visits < above->burst_length) return;
    }
}

// Keeps only the root's subtree, less the branches with under `least_visits`. A move whose branch
// is cut keeps its visits, value and proof.
static void awl_compact(awale *agent, int64_t least_visits) {
    awl_node *nodes = agent->nodes;
    uint32_t kept = 1;
    for (uint32_t at = agent->root; at < agent->node_count; at++) {
        awl_node *node = nodes + kept;
        awl_evaluation *evaluation;
        if (at != agent->root && !nodes[at].kept_by) continue;
        memmove(node, nodes + at, sizeof *node);
        evaluation = awl_cache_entry(agent, &node->position);
        if (evaluation->node == at) evaluation->node = kept;
        if (node->kept_by) nodes[node->parent].children[node->kept_by - 1] = kept;
        node->kept_by = 0;
        for (int pit = 0; pit < 6; pit++) {
            if (node->visits[pit] < least_visits) node->children[pit] = 0;
            if (!node->children[pit]) continue;
            nodes[node->children[pit]].kept_by = (uint8_t)(pit + 1);
            nodes[node->children[pit]].parent = kept;
        }
        kept++;
    }
    agent->root = 1;
    agent->node_count = kept;
}

// Frees half of the nodes, the least visited first.
static void awl_prune(awale *agent) {
    for (int64_t least_visits = 2; agent->node_count > agent->max_nodes / 2; least_visits *= 2)
        awl_compact(agent, least_visits);
}

// Makes the game's position the root, and proves the moves that end the game there: however few
// the simulations, they are never overlooked. Returns those that win, or all in a game that is lost already.
static int awl_plant_root(awale *agent) {
    const awl_position *position = agent->line + agent->ply;
    awl_node *root;
    int winners = 0, legal;
    if (!agent->root) {
        agent->node_count = 1;
        agent->root = awl_add_node(agent, position, awl_legal(position), 0);
    } else if (agent->node_count / 2 > (uint32_t)agent->nodes[agent->root].total_visits + 128) {
        awl_compact(agent, 0);
    }
    root = agent->nodes + agent->root;
    for (int pit = 0; pit < 6; pit++) {
        awl_position next;
        int proof = AWL_UNPROVEN;
        if (root->legal >> pit & 1)
            proof = awl_try(agent, agent->root, pit, agent->ply + 1, &next, &legal);
        if (proof != AWL_UNPROVEN) awl_prove(root, pit, proof);
        winners |= (proof == 1) << pit;
    }
    awl_select(root);
    return awl_has_majority(position) ? root->legal : winners;
}

// Returns how many it made.
static int awl_run_simulations(awale *agent, int simulations, int in_bursts) {
    awl_cursor cursor = {agent->root, agent->ply + 1};
    int made = 0, is_last;
    for (; made < simulations; made++) {
        const awl_node *root = agent->nodes + agent->root;
        if (awl_proof(root) != AWL_UNPROVEN || root->total_visits > INT32_MAX - 2 * AWL_MOST_INHERITED) break;
        if (agent->node_count == agent->max_nodes) {
            awl_prune(agent);
            cursor.node = agent->root;
        }
        // Pruning moves the nodes, so no burst may be under way then.
        is_last = made + 1 == simulations || agent->node_count + 1 == agent->max_nodes;
        awl_simulate(agent, &cursor, in_bursts, is_last);
    }
    return made;
}

// The moves that could be best: proven wins if there are any, else all but the proven losses.
static int awl_candidates(const awl_node *node) {
    return node->won ? node->won : node->lost == node->legal ? node->legal : node->legal & ~node->lost;
}

// Values, and then priors, break ties.
static int awl_most_visited(const awl_node *node, int moves) {
    int best = -1;
    for (int pit = 0; pit < 6; pit++) {
        if (!(moves >> pit & 1) || (best >= 0 && node->visits[pit] < node->visits[best])) continue;
        if (best < 0 || node->visits[pit] > node->visits[best] ||
            node->values[pit] > node->values[best] ||
            (node->values[pit] >= node->values[best] && node->priors[pit] > node->priors[best]))
            best = pit;
    }
    return best;
}

// SplitMix64, as a number from 0 up to 1.
static double awl_uniform(awale *agent) {
    uint64_t bits = agent->random += UINT64_C(0x9E3779B97F4A7C15);
    bits = (bits ^ bits >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94D049BB133111EB);
    return (double)((bits ^ bits >> 31) >> 11) / 9007199254740992.0;
}

// Draws a candidate by its visits, or by its prior if none has a visit.
static int awl_draw(awale *agent, const awl_node *root, int favourite, float temperature) {
    double weights[6], highest = 0, sum = 0;
    for (int pit = 0; pit < 6; pit++) {
        weights[pit] = root->visits[favourite] ? root->visits[pit] : (double)root->priors[pit];
        weights[pit] *= awl_candidates(root) >> pit & 1;
        highest = fmax(highest, weights[pit]);
    }
    for (int pit = 0; pit < 6; pit++)
        sum += weights[pit] = pow(weights[pit] / highest, 1 / (double)temperature);
    sum *= awl_uniform(agent);
    for (int pit = 0; pit < 6; pit++)
        if ((sum -= weights[pit]) < 0) return pit;
    return favourite;
}
