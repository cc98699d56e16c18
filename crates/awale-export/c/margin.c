// What the tree expects besides the result, and playing for seeds among the moves that keep it.

static awl_forecast awl_given(awl_forecast forecast, int proof) {
    if (proof == AWL_UNPROVEN) return forecast;
    forecast.draw = (float)(proof == 0);
    if (forecast.lead * (float)proof < 1) forecast.lead = (float)proof;
    return forecast;
}

static awl_forecast awl_forecast_after(const awale *agent, const awl_node *node, int pit);

// The mean of the network's forecasts in and below `node`. One with few visits speaks for all below.
static awl_forecast awl_forecast_below(const awale *agent, const awl_node *node) {
    int32_t visits = node->total_visits, all = agent->nodes[agent->root].total_visits;
    int proof = awl_proof(node), moves = awl_candidates(node);
    awl_forecast total = node->forecast;
    float count = 1;
    if (proof == 0) moves = node->drawn;
    if (proof == 0 || proof == 1) return awl_forecast_after(agent, node, awl_most_visited(node, moves));
    if (visits < AWL_FORECAST_VISITS || visits < all / AWL_FORECAST_SHARE) return total;
    for (int pit = 0; pit < 6; pit++) {
        awl_forecast after;
        if (!(moves >> pit & 1) || !node->visits[pit]) continue;
        after = awl_forecast_after(agent, node, pit);
        total.draw += (float)node->visits[pit] * after.draw;
        total.lead += (float)node->visits[pit] * after.lead;
        count += (float)node->visits[pit];
    }
    total.draw /= count;
    total.lead /= count;
    return total;
}

// For the player of `pit`.
static awl_forecast awl_forecast_after(const awale *agent, const awl_node *node, int pit) {
    int proof = node->won >> pit & 1 ? 1 : node->drawn >> pit & 1 ? 0 : node->lost >> pit & 1 ? -1 : AWL_UNPROVEN;
    awl_forecast forecast = node->forecast;
    if (node->children[pit]) {
        forecast = awl_forecast_below(agent, agent->nodes + node->children[pit]);
        forecast.lead = -forecast.lead;
    } else if (proof != AWL_UNPROVEN) {
        forecast.lead = node->final_leads[pit];
    }
    return awl_given(forecast, proof);
}

// Of the moves that were searched nearly as much as `favourite`, the best in value and lead.
static int awl_best_rival(const awale *agent, int favourite) {
    const awl_node *root = agent->nodes + agent->root;
    int best = favourite;
    float most = -FLT_MAX;
    for (int pit = 0; pit < 6; pit++) {
        float merit;
        if (!(awl_candidates(root) >> pit & 1) || !root->visits[pit]) continue;
        if (root->visits[pit] <= (root->visits[favourite] - 1) / AWL_FAVOURITE_VISITS) continue;
        merit = fmaxf(root->values[pit], -1) + AWL_SEED_VALUE * awl_forecast_after(agent, root, pit).lead;
        if (merit >= most) most = merit, best = pit;
    }
    return best;
}

// The mover's lead after so many more `plies` of play for seeds, if it is from `best` to `enough`.
static int awl_lead_after(const awale *agent, awl_position position, int ply, int plies, int best, int enough) {
    int legal = awl_legal(&position), end = awl_end(&position, legal, ply);
    if (!end && AWALE_MAX_PLIES == 0 && awl_occurs(&position, agent->line, agent->ply - (ply - agent->ply) % 2))
        end = AWALE_CYCLE;
    if (end || plies == 0) return awl_settle(&position, end);
    for (int pit = 5; pit >= 0 && best < enough; pit--) {
        awl_position next;
        int lead;
        if (!(legal >> pit & 1)) continue;
        awl_move(&position, pit, &next);
        lead = -awl_lead_after(agent, next, ply + 1, plies - 1, -enough, -best);
        best = lead > best ? lead : best;
    }
    return best;
}

// Of moves after which the result is certain, the one with the largest lead. No simulation goes past
// them, so where play goes on, alpha-beta takes about the time of those that were asked for.
static int awl_best_finisher(awale *agent, int finishers, int simulations) {
    awl_node *root = agent->nodes + agent->root;
    int best = -1, plies = 1;
    while (plies < AWL_MARGIN_PLIES && simulations >> (plies + 1)) plies++;
    for (int pit = 0; pit < 6; pit++) {
        awl_position next;
        int lead;
        if (!(finishers >> pit & 1)) continue;
        awl_move(&root->position, pit, &next);
        lead = -awl_lead_after(agent, next, agent->ply + 1, plies - 1, -127, 127);
        root->final_leads[pit] = (int8_t)lead;
        if (best < 0 || lead > root->final_leads[best] ||
            (lead == root->final_leads[best] && root->priors[pit] > root->priors[best]))
            best = pit;
    }
    return best;
}
