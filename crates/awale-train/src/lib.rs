//! Self-play training of Awale agents.
